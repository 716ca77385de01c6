"""Tasks, and the local processes and Dask workers that carry them out."""
