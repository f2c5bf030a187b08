import numpy as np
import pytest


@pytest.fixture(scope="session", autouse=True)
def graphs_apart(tmp_path_factory):
    """The tests' many models must not push the user's own out of the cache."""
    folder = tmp_path_factory.mktemp("graphs")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gnl3d_ros.models.graph_cache._folder", lambda: folder)
        patch.setattr("gnl3d_ros.models.graph_cache._KEPT", 100)
        yield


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
