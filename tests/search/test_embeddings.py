import shutil

import numpy as np
import pytest

from mnemo_tui.core.config import ModelSettings
from mnemo_tui.models import model_files, packing
from mnemo_tui.services import embeddings, settings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import editing
from mnemo_tui.store import vectors

CAT = "The cat is called Miso"


@pytest.fixture
def folder(with_model, mnemo, tmp_path):
    """A copy of the model, chosen by the setting."""
    files = model_files.locate(ModelSettings().name, mnemo.paths.model_cache)
    copy = tmp_path / "model"
    copy.mkdir()
    shutil.copyfile(files.weights, copy / "model.onnx")
    shutil.copyfile(files.tokenizer, copy / "tokenizer.json")
    settings.change(mnemo, "model.name", str(copy))
    return copy


def test_without_a_model_nothing_fails(mnemo, add):
    memory = add(CAT)
    status = embeddings.status(mnemo)
    assert (status.ready, status.missing) == (False, 1)
    assert "mnemo model download" in status.problem
    assert embeddings.fill(mnemo) == 0
    assert embeddings.embed(mnemo, [CAT]) is embeddings.vectors_of(mnemo, [memory.id]) is None


def test_a_vector_does_not_depend_on_its_company(with_model, mnemo, add):
    [alone] = embeddings.embed(mnemo, [CAT])
    ids = [add("Deploy on Tuesdays " * 200).id, add(CAT).id, 99]
    _, stored, forgotten = embeddings.vectors_of(mnemo, ids)
    assert np.array_equal(alone, stored)
    assert np.linalg.norm(stored) == pytest.approx(1)
    assert not forgotten.any()


def test_a_vector_follows_the_text(with_model, mnemo, add, find):
    memory = add(CAT)
    assert find("pet") == [CAT]
    editing.pin(mnemo, [memory.id])
    assert embeddings.status(mnemo).missing == 0
    editing.edit(mnemo, memory.id, text="I drive a Volvo")
    assert embeddings.status(mnemo).missing == 1
    assert (find("pet"), find("car")) == ([], ["I drive a Volvo"])


def test_a_vector_of_an_outdated_text_is_not_saved(mnemo, add):
    memory = add(CAT)
    with mnemo.db.write():
        vectors.put(mnemo.db, "model", memory.id, "older text", vectors.StoredVector(b"", 1, b""))
    assert vectors.missing(mnemo.db, "model") == [memory.id]


def test_search_does_not_wait_for_the_write_lock(with_model, mnemo, add, find):
    add(CAT)
    writer = Mnemo.open(mnemo.paths)
    with writer.db.write():
        assert find("pet") == [CAT]
    writer.close()


def test_another_model_re_embeds_and_an_interrupted_run_resumes(folder, mnemo, add, monkeypatch):
    for number in range(5):
        add(f"Note {number}")
    assert embeddings.fill(mnemo) == 5
    with (folder / "model.onnx").open("ab") as file:
        file.write(b"\x32\x05other")  # a doc_string field, which makes it another file
    assert embeddings.status(mnemo).embedded == 0

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(embeddings, "_BATCH", 2)
    with pytest.raises(KeyboardInterrupt):
        embeddings.fill(mnemo, interrupt)
    assert embeddings.fill(mnemo) == 3
    assert embeddings.status(mnemo).embedded == 5


@pytest.mark.parametrize("name", ["model.onnx", "tokenizer.json"])
def test_a_damaged_model_falls_back_to_keywords_until_mended(folder, mnemo, add, find, name):
    add(CAT)
    whole = (folder / name).read_bytes()
    (folder / name).write_bytes(whole[: len(whole) // 2])
    assert name in embeddings.status(mnemo).problem
    assert (find("cat"), find("pet")) == ([CAT], [])
    assert name in embeddings.status(mnemo).problem
    (folder / name).write_bytes(whole)
    assert find("pet") == [CAT]


def test_downloading_offline_fails_in_one_line(cli):
    result = cli("model", "download", code=1, env={"HF_HUB_OFFLINE": "1"})
    assert result.stderr.count("\n") == 1
    assert "could not download" in result.stderr


def test_the_command_embeds_what_is_missing(with_model, cli, add):
    add(CAT)
    assert "Embedded 1 memory" in cli("model", "download", env={"HF_HUB_OFFLINE": "1"}).stderr
    assert cli.json("model")["missing"] == 0


@pytest.mark.parametrize("width", [384, 300])
def test_packing_keeps_directions(width):
    rows = packing.unit(np.random.default_rng(1).normal(size=(3, width)))
    fine = packing.unit(packing.unpack([packing.pack(row) for row in rows], width))
    parts = [packing.pack_coarsely(rows[:1]), packing.pack_coarsely(rows[1:])]
    coarse, counts = packing.unpack_coarse(parts, width)
    assert counts.tolist() == [1, 2]
    assert (rows * fine).sum(axis=1).min() > 0.999
    assert (rows * coarse).sum(axis=1).min() > 0.97
