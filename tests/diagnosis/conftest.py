import pytest

from hoofbeats.grading.diagnosis import DiagnosisGrader


@pytest.fixture(scope="session")
def grade():
    return DiagnosisGrader().grade
