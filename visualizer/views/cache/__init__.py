"""The KV cache: what it holds, saves and costs."""
