"""A real SeaweedFS on loopback."""

import uuid
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from inboxos.settings import parse_settings
from inboxos.store.s3 import S3Store
from tests.stack.programs import free_port, from_conda, running

ACCESS_KEY, SECRET_KEY = "test-access-key", "test-secret-key"
PARTS = ("master", "volume", "filer", "s3")


@dataclass(frozen=True)
class Bucket:
    name: str
    env: dict

    @property
    def settings(self):
        return parse_settings(self.env).s3

    @property
    def client(self):
        return S3Store(self.settings).client


class SeaweedFS:
    """`with server.running():` may be entered again and again, and finds the same ports and data."""

    def __init__(self, folder):
        self.folder = folder
        self.ports = {f"{part}.port{kind}": free_port() for part in PARTS for kind in ("", ".grpc")}
        self.url = f"http://127.0.0.1:{self.ports['s3.port']}"
        self.filer_url = f"http://127.0.0.1:{self.ports['filer.port']}"

    @contextmanager
    def running(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        command = [
            from_conda("seaweedfs", "seaweedfs=4.18") / "weed",
            *("server", f"-dir={self.folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3", "-s3.port.iceberg=0"),
            *("-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=256"),
            *("-volume.max=2000", "-volume.preStopSeconds=0"),  # Each bucket takes seven volumes, empty at first.
            *(f"-{name}={port}" for name, port in self.ports.items()),
        ]
        env = {"AWS_ACCESS_KEY_ID": ACCESS_KEY, "AWS_SECRET_ACCESS_KEY": SECRET_KEY}
        client = self.bucket("ready", create=False).client

        def writable():
            return client.put_object(Bucket="ready", Key="ready", Body=bytes(4096))

        with running(command, ready=writable, log=self.folder / "weed.log", env=env, cwd=self.folder):
            yield self

    def bucket(self, name=None, *, create=True):
        name = name or f"test-{uuid.uuid4().hex[:12]}"
        values = {"ENDPOINT": self.url, "ACCESS_KEY": ACCESS_KEY, "SECRET_KEY": SECRET_KEY, "BUCKET": name}
        bucket = Bucket(name, {f"SEAWEEDFS_S3_{setting}": value for setting, value in values.items()})
        if create:
            bucket.client.create_bucket(Bucket=name)
        return bucket


@pytest.fixture(scope="session")
def seaweedfs(tmp_path_factory):
    with SeaweedFS(tmp_path_factory.mktemp("seaweedfs")).running() as server:
        yield server


@pytest.fixture
def bucket(seaweedfs):
    return seaweedfs.bucket()
