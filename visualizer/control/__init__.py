"""Every use of the worker: runs, computations, downloads, inspection and training."""
