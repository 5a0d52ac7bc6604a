"""The algorithms as they are taught, with traces, pictures and exercises. Nothing here compiles."""
