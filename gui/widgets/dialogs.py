"""The few questions that need a dialog. Call them as `dialogs.name(...)`, so that tests can answer."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QMessageBox,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from roadjury.gui.widgets import preferences
from roadjury.sessions.export.outputs import check_outputs
from roadjury.sessions.storage.files import PACK_SUFFIX, STUDY_SUFFIX, unused_path


def ask_files(parent: QWidget, title: str, filters: str = "All files (*)") -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(preferences.last_folder()), filters)
    return [_remembered(name) for name in names]


def ask_file(parent: QWidget, title: str, filters: str = "All files (*)") -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(preferences.last_folder()), filters)
    return _remembered(name) if name else None


def ask_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(preferences.last_folder()))
    return _remembered(name) if name else None


def ask_save_path(parent: QWidget, title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """`name` has no suffix; `kinds` maps suffixes to descriptions, such as {".csv": "CSV"}."""
    suffixes = {f"{description} (*{suffix})": suffix for suffix, description in kinds.items()}
    dialog = QFileDialog(parent, title, str(preferences.last_folder()), ";;".join(suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the suffix itself, so that its question about replacing a file names the right one.
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(name.replace(".", " ").replace("/", " "))
    if not dialog.exec():
        return None
    path = _remembered(dialog.selectedFiles()[0])
    suffix = suffixes.get(dialog.selectedNameFilter(), next(iter(kinds)))
    if path.suffix.lower() not in kinds:
        return unused_path(path.with_name(path.name + suffix))
    if path.suffix.lower() not in (STUDY_SUFFIX, PACK_SUFFIX):  # These refuse an existing file themselves.
        check_outputs([path])
    return path


def ask_text(parent: QWidget, title: str, prompt: str, text: str = "") -> str | None:
    answer, accepted = QInputDialog.getText(parent, title, prompt, text=text)
    return answer.strip() if accepted else None


def confirm(parent: QWidget, title: str, text: str, verb: str, cancel: str = "Cancel") -> bool:
    """Cancel is the default; `verb` names the other button."""
    box = QMessageBox(QMessageBox.Icon.Question, title, text, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.button(QMessageBox.StandardButton.Cancel).setText(cancel)
    go_on = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    box.exec()
    return box.clickedButton() is go_on


def tell(parent: QWidget | None, title: str, text: str) -> None:
    """Text of any length that the user can copy. Returns at once."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    view = QPlainTextEdit(text, readOnly=True)
    view.setAccessibleName(title)
    layout.addWidget(view)
    layout.addWidget(buttons)
    dialog.resize(680, 320)
    dialog.open()


def _remembered(name: str) -> Path:
    preferences.set_last_folder(Path(name).parent)
    return Path(name)
