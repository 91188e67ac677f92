"""The standard report's layout, on a model traced by hand."""
from reading import MODELS, ONE_TRANSACTION, report_of, section


def test_every_section(gpssmc):
    report = gpssmc("report", MODELS / "desk.gps").stdout
    assert report == (MODELS / "desk.report").read_text()


def test_empty_sections_are_left_out(gpssmc):
    report = report_of(gpssmc, "GENERATE ,,,1\nTERMINATE 1\nSTART 1\n")
    assert [word for word in ("NAME", "LABEL", "FACILITY ", "SAVEVALUE", "CEC", "FEC") if word in report] == ["LABEL"]


def test_wide_values_keep_a_blank(gpssmc):
    name = "A_NAME_THAT_IS_WIDER_THAN_EVERY_COLUMN"
    lines = f"{name} QUEUE {name},1234567890\nADVANCE 1e12\nSAVEVALUE {name},-1e15"
    report = report_of(gpssmc, ONE_TRANSACTION.format(lines))
    assert section(report, "QUEUE    ")[0][:6] == [name, *["1234567890"] * 3, "0", "1234567890.000"]
    assert section(report, "SAVEVALUE     ") == [[name, "0", "-1000000000000000.000"]]


def test_entities_are_in_order_of_number_under_their_first_name(gpssmc):
    lines = "Two EQU 2\nOne EQU 1\nLOGIC S Late\nLOGIC S Two\nLOGIC S 1\nLOGIC S One"
    report = report_of(gpssmc, ONE_TRANSACTION.format(lines))
    assert [row[0] for row in section(report, "LOGICSWITCH")] == ["1", "TWO", "LATE"]


def test_each_start_has_a_numbered_report(gpssmc):
    report = report_of(gpssmc, "GENERATE 5\nTERMINATE 1\nSTART 1\nSTART 1,NP\nRESET\nSTART 2\n")
    assert "model.1.1" in report and "model.1.2" in report and "model.1.3" not in report
    assert section(report, "START TIME")[0][:2] == ["10.000", "20.000"]


def test_unknown_sampler_is_named(gpssmc):
    model = ONE_TRANSACTION.format("ADVANCE (Weibull(1,0,1,2)+Exponential(1,0,1))")
    report = report_of(gpssmc, model, "--rng", "gpss-world")
    assert "sampler for WEIBULL" in report and "EXPONENTIAL" not in report
    assert "sampler" not in report_of(gpssmc, model)
