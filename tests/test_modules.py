import shutil

import pytest

from inboxos import modules
from inboxos.errors import UsageError
from inboxos.modules import CLASSIFY_FILE, SHIPPED, digest, load_prompts, shipped_folder, wording

NAME = "inboxos-extract-parcels.md"
GOOD = "---\ndescription: a parcel\nfields:\n  Carrier: {type: line}\n---\nFill it in.\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "prompts").mkdir()
    return tmp_path / "prompts"


def wordings(prompts):
    found = {name: wording(each.description, each.fields, each.prompt) for name, each in prompts.modules.items()}
    return {"classify": digest(prompts.classify), **found}


@pytest.fixture
def fork(tmp_path, monkeypatch):
    """A checkout of its own, whose prompts count as released as they are now."""
    copy = shutil.copytree(shipped_folder(), tmp_path / "commands")
    monkeypatch.setattr(modules, "SHIPPED", wordings(load_prompts()))
    monkeypatch.setattr(modules, "shipped_folder", lambda: copy)
    return copy


def test_one_file_adds_a_module_to_the_shipped_ones(folder):
    (folder / NAME).write_text(GOOD)
    (folder / "review.md").write_text("Another command of the user's.")
    prompts = load_prompts(folder)
    assert set(prompts.modules) == {*load_prompts().modules, "parcels"}
    assert [column.name for column in prompts.module("parcels").columns][2:5] == ["Received", "Carrier", "Needs_Review"]


def test_a_users_file_replaces_the_shipped_one(folder):
    (folder / "inboxos-extract-crm.md").write_text(GOOD)
    crm = load_prompts(folder).modules["crm"]
    assert ([field.name for field in crm.fields], crm.edited, crm.redescribed) == (["Carrier"], True, True)


def test_a_module_is_switched_off_by_one_line(folder):
    (folder / "inboxos-extract-crm.md").write_text("---\nenabled: false\n---")
    with pytest.raises(UsageError, match="There is no module 'crm'"):
        load_prompts(folder).module("crm")


def test_a_users_classify_prompt_keeps_the_pinned_model(folder):
    (folder / CLASSIFY_FILE).write_text("---\ndescription: mine\n---\nSort it my way.")
    prompts = load_prompts(folder)
    assert (prompts.classify, prompts.edited, prompts.model) == ("Sort it my way.", True, load_prompts().model)


def test_a_file_saved_on_windows_is_the_same_module(folder):
    (folder / NAME).write_text(GOOD)
    clean = load_prompts(folder)
    (folder / NAME).write_bytes(b"\xef\xbb\xbf\r\n" + GOOD.replace("---\n", "--- \n").replace("\n", "\r\n").encode())
    assert load_prompts(folder) == clean


def test_choices_stay_as_they_were_typed(folder):
    (folder / NAME).write_text(GOOD.replace("type: line", "type: choice, choices: [yes, no, 007, 1.50]"))
    assert load_prompts(folder).modules["parcels"].fields[0].choices == ("yes", "no", "007", "1.50")


def test_an_edit_in_place_is_told_from_a_released_prompt(fork):
    before = load_prompts()
    assert not before.edited
    assert not any(module.edited or module.redescribed for module in before.modules.values())
    with (fork / "inboxos-extract-crm.md").open("a") as file:
        file.write("Answer in French.\n")
    after = load_prompts()
    assert [name for name, module in after.modules.items() if module.edited] == ["crm"]
    assert not after.modules["crm"].redescribed
    assert after.modules["crm"].digest != before.modules["crm"].digest


def test_an_untouched_copy_is_no_edit(fork, folder):
    shutil.copytree(fork, folder, dirs_exist_ok=True)
    assert load_prompts(folder) == load_prompts()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no front matter"),
        ("Fill it in.", "no front matter"),
        ("---\ndescription: a parcel\nFill it in.", "no front matter"),
        ("---\n- a list\n---\nFill it in.", "no front matter"),
        (GOOD.replace("a parcel", "a: parcel"), "not valid YAML at line 2"),
        (GOOD.replace("  Carrier", "\tCarrier"), "not valid YAML at line 4"),
        (GOOD.replace("a parcel", "a\x01parcel"), "not valid YAML"),
        (GOOD.replace("description", "descripton"), "the key 'descripton' is unknown"),
        (GOOD.replace("description: a parcel\n", ""), "`description` must be given"),
        (GOOD.replace("  Carrier: {type: line}\n", ""), "`fields` must list the columns"),
        (GOOD.replace("line}", "string}"), "the type 'string' of the field Carrier is unknown"),
        (GOOD.replace("{type: line}", ""), "`type` of the field Carrier must be given"),
        (GOOD.replace("line}", "line, label: [by]}"), "the key 'label' of the field Carrier is unknown"),
        (GOOD.replace("line}", "line, labels: by}"), "`labels` of the field Carrier must be a list"),
        (GOOD.replace("line}", "choice}"), "`choices` of the field Carrier and `type: choice`"),
        (GOOD.replace("line}", "date, fallback: subject}"), "`fallback` of the field Carrier"),
        (GOOD.replace("Carrier", "subject"), "'subject' is reserved"),
        (GOOD.replace("Carrier", "Id"), "'Id' is reserved"),
        (GOOD.replace("Carrier", "Sent by"), "the field name 'Sent by' must be"),
        (GOOD.replace("fields:", "fields:\n  Carrier: text"), "'Carrier' is repeated"),
        (GOOD.replace("fields:", "fields:\n  CARRIER: text"), "'Carrier' is repeated"),
        (GOOD.replace("fields:", "enabled: maybe\nfields:"), "`enabled` must be true or false"),
        (GOOD.replace("Fill it in.", ""), "no prompt"),
        (GOOD.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_fault_is_told_with_its_file_and_cause(folder, text, cause):
    (folder / NAME).write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(UsageError) as raised:
        load_prompts(folder)
    assert NAME in str(raised.value)
    assert cause in str(raised.value)


@pytest.mark.parametrize("name", ["extract-My Parcels.md", "extract-mail.md", "extract-a.md.txt", "parcels.md"])
def test_a_misnamed_file_is_refused(folder, name):
    (folder / f"inboxos-{name}").write_text(GOOD)
    with pytest.raises(UsageError, match=rf"inboxos-{name}.*(bad name|reserved)"):
        load_prompts(folder)


def test_a_folder_that_is_missing_or_holds_no_prompt_is_refused(folder):
    with pytest.raises(UsageError, match="has no inboxos-classify"):
        load_prompts(folder)
    with pytest.raises(UsageError, match="cannot be read"):
        load_prompts(folder / "missing")


@pytest.mark.stack
def test_the_released_wordings_are_recorded():
    """Marked, so that a fork's `make test` survives an edit. Before a release, copy the new values into SHIPPED."""
    assert wordings(load_prompts()) == SHIPPED
