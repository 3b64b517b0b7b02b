"""From anything that is given as data to its margins.

`sample` chooses a treatment. `features` and `levels` turn columns into Gaussian features, `moments` and `latent`
estimate their correlations, and `categories` says when whole contingency tables are needed.
"""
