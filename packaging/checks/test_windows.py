"""The installer's life on a PC without Python, under Wine. The tests run in order."""

import getpass
from contextlib import contextmanager
from pathlib import Path

import pytest

from roadjury.sessions.panel.packs import export_pack
from roadjury.sessions.study import Study

CHECKOUT = Path(__file__).parents[2]
ENTRY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\RoadJury"
MENU = "Microsoft/Windows/Start Menu/Programs/RoadJury"


@pytest.fixture(scope="module")
def wine(pc):
    script, python = CHECKOUT / "packaging/windows/wine.sh", CHECKOUT / "build/windows/python"
    return ("bash", script, python, pc.folder / "prefix")


@pytest.fixture(scope="module")
def user(pc):
    return pc.folder / "prefix/drive_c/users" / getpass.getuser()


@pytest.fixture(scope="module")
def folder(pc, wine, built, user):
    pc.run(*wine, built("setup.exe"), "/S")
    return user / "AppData/Local/Programs/RoadJury"


def test_it_passes_its_selftest(pc, wine, folder, user):
    assert "(windows)" in pc.pass_selftest(*wine, folder / "roadjury.exe")
    assert not (user / "AppData/Local/RoadJury").exists()


def test_so_does_the_program_without_a_console(pc, wine, folder):
    pc.pass_selftest(*wine, "start", "/wait", "/unix", folder / "roadjury-window.exe")


@contextmanager
def double_clicked(pc, wine, file, title):
    with pc.started(*wine, "start", "/unix", file):
        try:
            pc.wait_until(lambda: pc.windows(title))
            yield
        finally:
            # `wineboot --kill` misses a child that starts meanwhile, such as Python's "cmd /c ver". That
            # child keeps Wine's services alive, they hold the next command's pipe open, and it never ends.
            pc.run("env", f"WINEPREFIX={wine[-1]}", "wineserver", "--kill")
            pc.run("env", f"WINEPREFIX={wine[-1]}", "wineserver", "--wait")
            pc.wait_until(lambda: not pc.windows())


def test_the_start_menu_opens_the_window_and_no_upgrade_disturbs_it(pc, wine, built, folder, user):
    with double_clicked(pc, wine, user / "AppData/Roaming" / MENU / "RoadJury.lnk", ""):
        pc.run(*wine, built("setup.exe"), "/S", status=2)
    assert "RoadJury.Pack" in pc.run(*wine, "reg", "query", r"HKCU\Software\Classes\.rjpack")


def test_an_upgrade_drops_old_files_and_removal_keeps_the_users(pc, wine, built, folder, user):
    (old := folder / "roadjury-files/old.pyc").touch()
    (own := folder / "mine.roadjury").touch()
    pc.run(*wine, built("setup.exe"), "/S")
    assert not old.exists()
    assert "RoadJury" in pc.run(*wine, folder / "roadjury.exe", "--version")
    pc.run(*wine, folder / "uninstall.exe", "/S")
    assert list(folder.iterdir()) == [own]
    assert not (user / "AppData/Roaming" / MENU).exists()
    for key in (ENTRY, r"Software\Classes\.roadjury", r"Software\Classes\.rjpack"):
        pc.run(*wine, "reg", "query", rf"HKCU\{key}", status=1)


def test_an_installation_for_all_accounts_is_upgraded_where_it_is(pc, wine, built):
    drive = pc.folder / "prefix/drive_c"
    pc.run(*wine, built("setup.exe"), "/S", "/ALLUSERS", r"/D=C:\Lab", "programs")
    (program := drive / "Lab programs/roadjury.exe").unlink()
    pc.run(*wine, built("setup.exe"), "/S", "/ALLUSERS")
    assert program.exists()
    assert (drive / "ProgramData" / MENU / "RoadJury.lnk").exists()


@pytest.mark.parametrize("kind", ["study", "pack"])
def test_a_double_click_opens_a_file(kind, pc, wine, user):
    """Wine 8 heeds only the file types of an installation for all accounts."""
    store = Study.create(study := user / f"Étude {kind}.roadjury").panel
    export_pack(store, store.add_expert("Simulated expert 1"), pack := user / f"Zoë {kind}.rjpack")
    store.study.close()
    # The window's title names a study, but not a pack.
    file, title = (study, "study") if kind == "study" else (pack, "")
    with double_clicked(pc, wine, file, title):
        assert len(pc.windows()) == 1


def test_removal_for_all_accounts_leaves_nothing(pc, wine):
    folder = pc.folder / "prefix/drive_c/Lab programs"
    pc.run(*wine, folder / "uninstall.exe", "/S")
    assert not folder.exists()
    pc.run(*wine, "reg", "query", rf"HKLM\{ENTRY}", status=1)
