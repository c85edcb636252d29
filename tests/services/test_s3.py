import base64
import dataclasses
import hashlib

import pytest

from inboxos.errors import ServiceError
from inboxos.settings import S3Settings
from inboxos.store.s3 import S3Store
from tests.support.loopback import Loopback


def error(code):
    return f"<Error><Code>{code}</Code></Error>".encode()


class SmallS3(Loopback):
    """Just enough of S3 to meet the faults that SeaweedFS will not show."""

    def __init__(self):
        super().__init__()
        self.objects, self.conditional = {}, True
        self.store = S3Store(S3Settings(endpoint=self.url, access_key="ours", secret_key="secret", bucket="mail"))

    def answer(self, request):
        if request.query:
            return 200, b"<ListBucketResult/>"
        if request.method == "GET":
            return (200, self.objects[request.path]) if request.path in self.objects else (404, error("NoSuchKey"))
        if request.method == "DELETE":
            self.objects.pop(request.path, None)
        elif self.conditional and request.headers["If-None-Match"] and request.path in self.objects:
            return 412, error("PreconditionFailed")
        else:
            self.objects[request.path] = request.body
        return 200, b""


@pytest.fixture
def s3():
    with SmallS3().running() as fake:
        yield fake


def connect(bucket, **changes):
    return S3Store(dataclasses.replace(bucket.settings, **changes))


def faults(store):
    return " ".join(finding.detail for finding in store.check() if not finding.ok)


def test_writes_carry_their_checksum(s3):
    s3.store.put("a", b"data"), s3.store.create("b", b"data")
    expected = base64.b64encode(hashlib.md5(b"data").digest()).decode()
    assert [each.headers["Content-MD5"] for each in s3.sent("PUT")] == [expected] * 2


@pytest.mark.parametrize(
    ("status", "code"), [(409, "ConditionalRequestConflict"), (503, "SlowDown"), (400, "BadDigest")]
)
def test_passing_fault_is_tried_again(s3, status, code):
    s3.fail("PUT", status=status, body=error(code))
    assert s3.store.create("a", b"data") is True
    assert s3.store.get("a") == b"data"


def test_winner_whose_answer_was_lost_sees_false(s3):
    s3.lose_answer("PUT")
    assert s3.store.create("a", b"data") is False
    assert s3.store.get("a") == b"data"


def test_one_failed_upload_fails_create_all_without_naming_the_object(s3):
    s3.fail("PUT", "/private", times=99)
    with pytest.raises(ServiceError) as raised:
        s3.store.create_all({"a": b"", "private": b""})
    assert "private" not in str(raised.value)


def test_404_of_a_proxy_is_not_taken_for_a_missing_object(s3):
    s3.fail("GET", status=404, body=b"404 page not found")
    with pytest.raises(ServiceError, match="does not answer as S3"):
        s3.store.get("format.json")


def test_server_that_ignores_conditions_fails_the_probe(s3):
    assert faults(s3.store) == ""
    s3.conditional = False
    with pytest.raises(ServiceError, match="does not enforce conditional PUT"):
        s3.store.probe()
    assert "Upgrade the server" in faults(s3.store)
    assert s3.objects == {}


def test_outage_is_reported(s3):
    s3.down = True
    assert "could not be reached. Check SEAWEEDFS_S3_ENDPOINT" in faults(s3.store)


def test_ambient_aws_settings_and_proxies_change_nothing(s3, monkeypatch, tmp_path):
    (tmp_path / "config").write_text("this is [not a config")
    with SmallS3().running() as elsewhere:
        ambient = dict.fromkeys(("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "http_proxy", "HTTP_PROXY"), elsewhere.url)
        ambient |= dict.fromkeys(("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"), str(tmp_path / "config"))
        ambient |= dict.fromkeys(("AWS_PROFILE", "AWS_ACCESS_KEY_ID", "AWS_SESSION_TOKEN", "AWS_RETRY_MODE"), "theirs")
        for name, value in (ambient | {"AWS_USE_FIPS_ENDPOINT": "true", "no_proxy": "", "NO_PROXY": ""}).items():
            monkeypatch.setenv(name, value)
        store = S3Store(S3Settings(endpoint=s3.url, access_key="ours", secret_key="secret", bucket="mail"))
        store.put("a", b"data")
        assert store.client.get_object(Bucket="mail", Key="a")["Body"].read() == b"data"
    assert elsewhere.requests == []
    assert all("ours/" in str(each.headers) and "theirs" not in str(each.headers) for each in s3.requests)


@pytest.mark.stack
def test_check_passes_and_leaves_nothing(bucket):
    assert [finding.ok for finding in connect(bucket).check()] == [True, True]
    assert list(connect(bucket).names("")) == []


@pytest.mark.stack
def test_only_setup_creates_a_bucket(seaweedfs):
    bucket = seaweedfs.bucket(create=False)
    store = connect(bucket)
    for attempt in (
        lambda: store.put("a", b""),
        lambda: store.create_all({"a": b""}),
        lambda: store.get("a"),
        store.probe,
    ):
        with pytest.raises(ServiceError, match="run `inboxos setup`"):
            attempt()
    assert "run `inboxos setup`" in faults(store)
    assert store.setup() == [f"bucket {bucket.name}"]
    assert store.setup() == []
    assert store.create("a", b"")


@pytest.mark.stack
def test_filers_port_is_named_and_nothing_is_written_there(seaweedfs, bucket):
    store = connect(bucket, endpoint=seaweedfs.filer_url)
    for attempt in (store.probe, store.setup, lambda: store.put("a", b""), lambda: store.get("format.json")):
        with pytest.raises(ServiceError, match="8888 is the filer"):
            attempt()
    assert "8888 is the filer" in faults(store)


@pytest.mark.stack
@pytest.mark.parametrize("setting", ["access_key", "secret_key"])
def test_check_names_the_wrong_key(bucket, setting):
    assert f"SEAWEEDFS_S3_{setting.upper()}" in faults(connect(bucket, **{setting: "wrong"}))


@pytest.mark.stack
def test_owners_who_share_a_bucket_see_only_their_own(bucket):
    ann, anna = S3Store(bucket.settings, "ann"), S3Store(bucket.settings, "anna")
    ann.put("eml/a", b"hers")
    assert (anna.get("eml/a"), list(anna.names("")), list(ann.names(""))) == (None, [], ["eml/a"])
    assert bucket.client.get_object(Bucket=bucket.name, Key="ann/eml/a")["Body"].read() == b"hers"


@pytest.mark.stack
def test_listing_goes_past_a_thousand_names_and_passes_over_folder_markers(bucket):
    names = [f"eml/{number % 3}{'-' * (number % 2)}/a b+{number}" for number in range(1100)]
    connect(bucket).create_all(dict.fromkeys(names, b""))
    bucket.client.put_object(Bucket=bucket.name, Key="eml/folder/")
    assert sorted(connect(bucket).names("eml/")) == sorted(names)
