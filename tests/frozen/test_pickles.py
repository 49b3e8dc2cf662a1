"""What the first release pickled still opens, and goes on as it did then."""

import json
import pickle
import subprocess
import sys
import zipfile

import pytest

from .pickles import ARCHIVE, behaviour

with zipfile.ZipFile(ARCHIVE) as archive:
    PICKLED = {name: archive.read(name) for name in archive.namelist()}
EXPECTED = json.loads(PICKLED.pop("expected.json"))


@pytest.mark.parametrize("label", PICKLED)
def test_a_pickle_opens_whole(label):
    found = behaviour(label, pickle.loads(PICKLED[label]))
    assert json.loads(json.dumps(found)) == EXPECTED[label]


def test_a_moved_module_is_found_before_anything_was_imported():
    code = "import pickle; print(pickle.loads(b'cjpenv.core.tables\\nTable\\n.').__module__)"
    found = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert found.stdout.strip() == "jpenv.core.seating"
