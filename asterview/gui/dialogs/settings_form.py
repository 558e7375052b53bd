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

_HINT = "Leave a field empty to use its default, which is shown in grey."


class SettingsForm(QWidget):
    """A form with the offline switch and a field for each setting of a service."""

    def __init__(self) -> None:
        super().__init__()
        self.offline = QCheckBox("&Never use the network")
        self.offline.clicked.connect(lambda checked: self._store("offline", checked))
        self.fields: dict[str, QLineEdit] = {}
        self.message = plain_label(_HINT, dim=True)
        form = QFormLayout(self)
        form.addRow(self.offline)
        for key in SERVICE_SETTINGS:
            about = Settings.model_fields[key]
            field = QLineEdit(placeholderText=str(about.default))
            self.fields[key] = field
            field.editingFinished.connect(partial(self._on_edit, key))
            form.addRow(about.description or key, field)
        form.addRow(self.message)

    def showEvent(self, event: QShowEvent) -> None:
        """Fill the fields with the stored settings that differ from their defaults."""
        changed = load_settings().model_dump(exclude_defaults=True)
        self.offline.setChecked(changed.get("offline", False))
        if is_kept_offline():
            self.offline.setEnabled(False)
            self.offline.setText("Never use the network (set by --offline until you quit)")
        for key, field in self.fields.items():
            field.setText(str(changed.get(key, "")))

    def _on_edit(self, key: str) -> None:
        field = self.fields[key]
        if field.isModified():
            self._store(key, field.text().strip() or None)

    def _store(self, key: str, value: object) -> None:
        """Change one setting. None gives it its default again."""
        try:
            change_settings(**{key: value})
            self.message.setText(f"Saved. {_HINT}")
        except (AsterViewError, OSError) as error:
            self.message.setText(f"Not saved: {cause_of(error)}")
