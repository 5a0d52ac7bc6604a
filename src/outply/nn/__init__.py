"""Small neural networks as evaluations: inference, input encoding and storage."""
