import gzip
import io
from datetime import UTC, datetime

import pytest
from botocore.exceptions import ResponseStreamingError

from inboxos.errors import ServiceError, UsageError
from inboxos.sources.discover import discover
from tests.stack.programs import free_port
from tests.stack.seaweedfs import Bucket
from tests.support.importing import Importer, noisy, numbered, read_all, tarred, zipped
from tests.support.mails import make_mbox
from tests.support.source_contract import SourceContract

MAILS = numbered(5)
MBOX = make_mbox(MAILS)
NOISY = noisy(60)


class Dropping:
    """A client with one object, whose every answer breaks off after `reach` bytes."""

    def __init__(self, data, reach):
        self.data, self.reach = data, reach

    def get_object(self, Bucket, Key, Range="bytes=0-", IfMatch=None):
        start = int(Range[6:-1])
        body = Broken(self.data[start : start + self.reach])
        return {"Body": body, "ETag": '"1"', "ContentLength": len(self.data), "LastModified": datetime.now(UTC)}


class Broken(io.BytesIO):
    def read(self, size):
        if data := super().read(size):
            return data
        raise ResponseStreamingError(error="reset")


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda box: zipped({"a": box}), lambda box: tarred({"a": box})])
def test_dropped_stream_is_resumed(pack):
    read = read_all("s3://mail/box", s3=lambda: Dropping(pack(make_mbox(NOISY)), 20_000))
    assert (read.data, read.failures) == (NOISY, [])


def test_stream_that_never_recovers_is_an_outage_and_no_fault_of_the_file():
    with pytest.raises(ServiceError, match="keeps dropping"):
        read_all("s3://mail/box", s3=lambda: Dropping(MBOX, 0))


def test_address_with_no_s3_settings_names_them():
    with pytest.raises(UsageError, match="SEAWEEDFS_S3_ENDPOINT"):
        read_all("s3://mail/box")


@pytest.fixture(scope="module")
def real(seaweedfs):
    bucket = seaweedfs.bucket()
    return bucket, bucket.client


@pytest.fixture
def upload(real, tmp_path):
    """Puts objects under a prefix of this test's own, and gives its address and the options to read it."""
    bucket, client = real

    def put(files):
        for key, data in files.items():
            client.put_object(Bucket=bucket.name, Key=f"{tmp_path.name}/{key}", Body=data)
        return f"s3://{bucket.name}/{tmp_path.name}", {"s3": lambda: client}

    return put


OBJECTS = {
    "mbox": ("/a b+ü%20.mbox", {"a b+ü%20.mbox": MBOX}),
    "gz": ("/in", {"in": gzip.compress(MBOX)}),
    "zip": ("/in", {"in": zipped({"Takeout/Mail/a.mbox": MBOX})}),
    "tgz": ("/in", {"in": tarred({"Takeout/Mail/a.mbox": MBOX})}),
    "prefix": ("/in", {"inner.eml": NOISY[0], **{f"in/{n} +ü.eml": mail for n, mail in enumerate(MAILS)}}),
    "prefix with slash": ("/", {"a/box": make_mbox(MAILS[:4]), "b.eml": MAILS[4]}),
}


@pytest.mark.stack
class TestContract(SourceContract):
    @pytest.fixture(params=OBJECTS)
    def case(self, request, upload):
        key, files = OBJECTS[request.param]
        root, options = upload(files)
        return root + key, options, len(MAILS)


@pytest.mark.stack
class TestSeaweedFS:
    def test_grown_object_resumes_and_replaced_one_starts_again(self, upload):
        root, options = upload({"box": make_mbox(MAILS[:3])})
        importer = Importer(f"{root}/box", **options)
        importer.run()
        upload({"box": MBOX})
        assert importer.run().data == MAILS[3:]
        upload({"box": make_mbox(MAILS[::-1])})
        assert importer.run().data == MAILS[::-1]

    def test_object_replaced_during_an_import_is_not_mixed_with_the_old_one(self, upload):
        root, options = upload({"box": MBOX})
        (source,) = discover(f"{root}/box", Importer(root, **options).options).sources
        upload({"box": make_mbox(NOISY)})
        (batch,) = source.batches(None, 10)
        assert (batch.mails, [each.failed for each in batch.passed_over]) == ([], [True])

    def test_prefix_gives_only_new_objects(self, upload):
        root, options = upload({"a.eml": MAILS[0], "owner/c.eml": MAILS[2]})
        importer = Importer(root, **options)
        assert sorted(importer.run().data) == [MAILS[0], MAILS[2]]
        upload({"0.eml": MAILS[3]})
        assert importer.run().data == [MAILS[3]]

    def test_half_a_zip_gives_what_it_has(self, upload):
        data = zipped({"box": make_mbox(NOISY)})
        root, options = upload({"half.zip": data[: len(data) // 2]})
        read = read_all(f"{root}/half.zip", **options)
        assert read.data[:25] == NOISY[:25] and read.failures

    def test_missing_key_or_bucket_is_a_usage_error(self, upload):
        root, options = upload({"a.eml": MAILS[0]})
        for target, message in ((f"{root}/a", "no object"), ("s3://not-there/a", "no bucket"), ("s3://", "no bucket")):
            with pytest.raises(UsageError, match=message):
                read_all(target, **options)

    def test_wrong_key_or_dead_server_is_a_service_error(self, real):
        bucket, _ = real
        for name, value in (("SECRET_KEY", "wrong"), ("ENDPOINT", f"http://127.0.0.1:{free_port()}")):
            other = Bucket(bucket.name, bucket.env | {f"SEAWEEDFS_S3_{name}": value})
            with pytest.raises(ServiceError, match=name):
                read_all(f"s3://{bucket.name}/a", s3=lambda other=other: other.client)
