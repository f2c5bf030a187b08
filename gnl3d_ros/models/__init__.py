"""Point and text encoders, the listener, its losses and the model folder."""
