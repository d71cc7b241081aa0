"""Fine-tuning an encoder. Only this package needs PyTorch."""
