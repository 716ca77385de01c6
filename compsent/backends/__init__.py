"""The built-in backends. Nothing imports them but the registry, by name, when one is asked for."""
