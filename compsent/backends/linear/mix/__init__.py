"""`mix`: contexts of many lengths, with learnt weights.

`words`, `features` and `model` score a text with NumPy alone. `training`, `emphasis` and `solver`
learn the weights, and are imported, with SciPy, only to fit.
"""
