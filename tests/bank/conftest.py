import pytest

from tests.bank.readers import ask_c, ask_python


@pytest.fixture(params=[ask_python, ask_c], ids=["python", "c"])
def ask(request):
    return request.param
