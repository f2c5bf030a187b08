"""What ships inside the package: the default model and the demo house."""

from pathlib import Path

DEFAULT_MODEL = Path(__file__).parent / "model"
DEMO_HOUSE = Path(__file__).parent / "demo_house"
