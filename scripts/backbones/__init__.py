"""Exports the weight-free graphs of the pretrained backbones."""
