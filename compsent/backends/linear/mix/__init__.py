"""`mix`: contexts of many lengths, with learnt weights.

`words`, `features`, `weights` and `model` score a text. `training` learns them, and is imported
only to fit: `tuning` chooses the settings, `machines` fits, and `pruning` keeps what matters.
"""
