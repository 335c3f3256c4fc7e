"""Fine-tunes Hugging Face models, and converts checkpoints for `misnomer import`."""
