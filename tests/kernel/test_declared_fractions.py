"""A fractional TRANSFER with one computed exit still declares the other."""
import h5py
import pytest

MODEL = """
        GENERATE 1
        ASSIGN   Way,{way}
Choice  TRANSFER .3,P$Way,Fixed
Free    TERMINATE 1
Fixed   TERMINATE 1
        START    1000
"""


@pytest.mark.parametrize("way, chance", [("Free", 0.3), ("(Free+XN1@2)", 0.3 + 0.7 / 2)])
def test_the_fixed_exit_is_validated(gpssmc, way, chance):
    gpssmc("run", gpssmc.write("choice.gps", MODEL.format(way=way)), "-n", 200, "-o", "choice.h5")
    with h5py.File(gpssmc.folder / "choice.h5") as result:
        routing = result["routing/frequency"]
        assert list(routing["entity"].asstr()) == ["CHOICE:FIXED", "CHOICE:FREE"]
        assert routing["declared"][0, 0] == pytest.approx(chance, abs=0.003)
        assert list(routing["verdict"].asstr()[0]) == ["pass", "pass"]
