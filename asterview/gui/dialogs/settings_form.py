"""The settings of the online services. Each is stored as soon as it is edited."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from asterview.errors import AsterViewError, cause_of
from asterview.gui.widgets.style import plain_label
from asterview.settings import (
    SERVICE_SETTINGS,
    Settings,
    change_settings,
    is_kept_offline,
    load_settings,
)

_HINT = "An empty field takes its default."


class SettingsForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.offline = QCheckBox("&Never use the network")
        self.offline.clicked.connect(lambda on: self._store(offline=on))
        self.fields: dict[str, QLineEdit] = {}
        self.message = plain_label(_HINT, dim=True)
        form = QFormLayout(self)
        form.addRow(self.offline)
        for key in SERVICE_SETTINGS:
            about = Settings.model_fields[key]
            self.fields[key] = field = QLineEdit(placeholderText=str(about.default))
            field.editingFinished.connect(partial(self._on_edit, key))
            form.addRow(about.description or key, field)
        form.addRow(self.message)

    def showEvent(self, event: QShowEvent) -> None:
        changed = load_settings().model_dump(exclude_defaults=True)
        self.offline.setChecked(changed.get("offline", False))
        if is_kept_offline():
            self.offline.setEnabled(False)
            self.offline.setText("Never use the network (set by --offline until you quit)")
        for key, field in self.fields.items():
            field.setText(str(changed.get(key, "")))

    def _on_edit(self, key: str) -> None:
        if self.fields[key].isModified():
            self._store(**{key: self.fields[key].text().strip() or None})

    def _store(self, **changes: object) -> None:
        try:
            change_settings(**changes)
            self.message.setText(f"Saved. {_HINT}")
        except (AsterViewError, OSError) as error:
            self.message.setText(f"Not saved: {cause_of(error)}")
