"""The operations. Each is one function with typed arguments and a typed result, from which every interface is derived."""
