from tests.support.fake_nocodb import fake_nocodb  # noqa: F401
