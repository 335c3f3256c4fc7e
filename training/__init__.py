"""Trains Misnomer's models: tensors from `misnomer extract` in, model folders out."""
