"""Seeded faults: does the gate catch each, and is the cause that it names true? Run `python -m benchmarks.faults`."""
