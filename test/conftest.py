import numpy as np
import pytest


@pytest.fixture(scope="session")
def shipped_model():
    from gnl3d_ros.models.folder import load_model

    return load_model()


@pytest.fixture
def grounder(shipped_model):
    from gnl3d_ros import Grounder

    return Grounder(shipped_model, device="cpu")


@pytest.fixture(scope="session")
def scenes():
    from gnl3d_ros.data.nouns import catalog_lexicon
    from gnl3d_ros.data.scenes import generate_scene

    return [
        generate_scene(np.random.default_rng([7, number]), catalog_lexicon())
        for number in range(200)
    ]
