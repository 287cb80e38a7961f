"""A real Ray cluster of two nodes on this machine."""

import sqlite3
import threading
import time
from contextlib import closing, suppress

import numpy as np
import pytest
from support.cases import cup_file

import hoofbeats
from hoofbeats.building.similarity import choose_encoder
from hoofbeats.engine import Progress
from hoofbeats.grading.bertscore import BertScore
from hoofbeats.neural.cluster import Cluster

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def nodes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        # Ray's switch for staying on loopback.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        from ray.cluster_utils import Cluster as Nodes

        small = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 100 * 2**20, "node_ip_address": "127.0.0.1"}
        started = Nodes(initialize_head=True, head_node_args=small | {"include_dashboard": False})
        started.add_node(**small)
        yield started
        started.shutdown()


def replies(study):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{study}/study.sqlite?mode=ro", uri=True)) as database:
        return database.execute("SELECT count(*) FROM replies").fetchone()[0]
    return 0


def test_encoders_give_the_same_on_a_cluster(nodes):
    pairs = [(f"Disease {at}", f"Syndrome {at % 7}") for at in range(600)]
    names = [name for name, _ in pairs]
    with Cluster(nodes.address) as cluster:
        assert BertScore(ENCODER, cluster).f1(pairs) == pytest.approx(BertScore(ENCODER).f1(pairs), abs=1e-5)
        encoder = choose_encoder(ENCODER, Progress(quiet=True), cluster)
        assert np.allclose(encoder.encode_catalogue(names, "names"), encoder.encode(names), atol=1e-5)


def test_a_node_dies_mid_run_and_nothing_is_lost_or_counted_twice(cli, nodes):
    import transformers

    config = transformers.LlamaConfig(
        vocab_size=49152, hidden_size=64, intermediate_size=64, num_hidden_layers=2, num_attention_heads=4
    )
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained("model")
    transformers.AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct").save_pretrained("model")
    at_death = []

    def kill_a_node():
        deadline = time.monotonic() + 200
        while replies("spread") < 48 and time.monotonic() < deadline:
            time.sleep(0.01)
        at_death.append(replies("spread"))
        nodes.remove_node(next(iter(nodes.worker_nodes)), allow_graceful=False)

    (killer := threading.Thread(target=kill_a_node)).start()
    options = {"benchmark": "cupcase:likelihood", "model": "hf:model,device=cpu", "data": cup_file(400), "quiet": True}
    spread = hoofbeats.run(**options, ray=nodes.address, study="spread")
    killer.join()
    alone = hoofbeats.run(**options, study="alone")
    assert 48 <= at_death[0] < 400 == replies("spread") and spread[0].metrics["acc"] == alone[0].metrics["acc"]
    scores = [
        [total for row in cli("export", "--study", study).lines for total in row["logliks"]]
        for study in ("spread", "alone")
    ]
    assert scores[0] == pytest.approx(scores[1], abs=1e-3)
    hoofbeats.run(**options, study="spread")
    assert replies("spread") == 400
