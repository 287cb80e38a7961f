"""The benchmarks. Each loads its cases, asks about them, grades and aggregates; none knows a provider."""
