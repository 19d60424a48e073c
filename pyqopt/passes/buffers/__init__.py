"""Passes on bufferized IR: out-parameters, placement of allocations, and deallocation."""
