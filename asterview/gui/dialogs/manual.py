"""The viewer of the manual's pages, as they come with the program."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QKeySequence,
    QPalette,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QSplitter,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from asterview import folders
from asterview.gui.widgets.style import row_of
from asterview.manual_contents import manual_pages, manual_sections

# In pixels.
_MARGIN = 18
_CELL_PADDING = 4
_ABOVE_HEADING = 16
_AROUND_PARAGRAPH = 7


def anchor_of(heading: str) -> str:
    """Return the name by which a link points to a heading, as GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class PageView(QTextBrowser):
    """One page. It adds what Qt's Markdown lacks: anchors at headings, and pictures that fit."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Page")
        self.page = folders.MANUAL_INDEX

    def show_page(self, page: Path, anchor: str = "") -> None:
        """Show a file of the manual, from its top or from a heading."""
        self.page = page
        text = page.read_text("utf-8")
        document = self.document()
        if page.suffix == ".md":
            document.setMarkdown(text)
        else:
            document.setPlainText(text)
        document.setDocumentMargin(_MARGIN)
        cursor = QTextCursor(document)
        cursor.beginEditBlock()  # The page is laid out once, at the end.
        self._style_blocks()
        self._colour_links()
        self._style_tables()
        self._fit_pictures()
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        if anchor:
            self.scrollToAnchor(anchor)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keep the pictures within the page."""
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_pictures()

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _style_blocks(self) -> None:
        for block in self._blocks():
            cursor = QTextCursor(block)
            style = block.blockFormat()
            if style.headingLevel():
                style.setTopMargin(_ABOVE_HEADING)
                style.setBottomMargin(_AROUND_PARAGRAPH)
                mark = QTextCharFormat()
                mark.setAnchor(True)
                mark.setAnchorNames([anchor_of(block.text())])
                cursor.movePosition(cursor.MoveOperation.NextCharacter, cursor.MoveMode.KeepAnchor)
                cursor.mergeCharFormat(mark)
            if style.hasProperty(QTextFormat.Property.BlockCodeFence):
                style.setBackground(self.palette().window())
            style.setNonBreakableLines(False)  # Long lines of code wrap, and nothing scrolls aside.
            cursor.setBlockFormat(style)

    def _colour_links(self) -> None:
        """Give links the theme's accent, since not every dark theme has a colour for them."""
        style = QTextCharFormat()
        style.setForeground(
            self.palette().color(QPalette.ColorGroup.Active, QPalette.ColorRole.Highlight)
        )
        style.setFontUnderline(True)
        parts = [(block, part) for block in self._blocks() for part in block.textFormats()]
        for block, part in parts:
            if part.format.anchorHref():
                cursor = QTextCursor(block)
                cursor.setPosition(block.position() + part.start)
                cursor.setPosition(cursor.position() + part.length, cursor.MoveMode.KeepAnchor)
                cursor.mergeCharFormat(style)

    def _style_tables(self) -> None:
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style = table.format()
                style.setCellPadding(_CELL_PADDING)
                style.setBorderCollapse(True)
                style.setBorder(1)
                style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                style.setBorderBrush(self.palette().mid())
                style.setTopMargin(_AROUND_PARAGRAPH)
                style.setBottomMargin(_AROUND_PARAGRAPH)
                table.setFormat(style)

    def _fit_pictures(self) -> None:
        """Scale each picture here, since Qt would shrink it without smoothing."""
        document = self.document()
        room = max(self.viewport().width() - 3 * _MARGIN, 1)
        for style in document.allFormats():
            name = style.toImageFormat().name() if style.isImageFormat() else ""
            picture = QImage(str(self.page.parent / name)) if name else QImage()
            if picture.isNull():
                continue
            width = min(picture.width(), room)
            pixels = round(width * self.devicePixelRatioF())
            picture = picture.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(self.devicePixelRatioF())
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        document.markContentsDirty(0, document.characterCount())


class ManualWindow(QDialog):
    """The list of pages beside one page, with Back and Find. Web links open in the browser."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("AsterView's manual")
        self.resize(1100, 660)
        self._pages = manual_pages()
        self._visited: list[tuple[Path, int]] = []  # Each page that was left, and its scroll.
        self.contents = QListWidget()
        self.contents.setAccessibleName("Pages")
        self.contents.setWordWrap(True)
        self.contents.setSpacing(2)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._items: dict[Path, QListWidgetItem] = {}
        self._list_pages()
        self.view = PageView()
        self.back_button = QPushButton("&Back", autoDefault=False)
        self.back_button.setShortcut(QKeySequence.StandardKey.Back)
        self.find_box = QLineEdit(placeholderText="Find in the manual", clearButtonEnabled=True)
        self.find_box.setAccessibleName("Find in the manual")
        self.find_box.setFixedWidth(260)
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self.contents)
        splitter.addWidget(self.view)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([220, 880])
        layout = QVBoxLayout(self)
        layout.addLayout(row_of(self.back_button, None, self.find_box))
        layout.addWidget(splitter, 1)

        self.contents.currentItemChanged.connect(self._on_item)
        self.view.anchorClicked.connect(self.follow)
        self.back_button.clicked.connect(self._go_back)
        self.find_box.returnPressed.connect(self._find_next)
        finding = self.addAction("Find", QKeySequence(QKeySequence.StandardKey.Find))
        finding.triggered.connect(lambda: self.find_box.setFocus())
        self._show(folders.MANUAL_INDEX)

    def follow(self, link: QUrl) -> None:
        """Go where a link on the current page points."""
        if not link.isRelative():
            QDesktopServices.openUrl(link)
        elif link.path():
            self.turn_to((self.view.page.parent / link.path()).resolve(), link.fragment())
        else:
            self.turn_to(self.view.page, link.fragment())

    def turn_to(self, page: Path, anchor: str = "") -> None:
        """Show a page, and remember the place that is left."""
        self._visited.append((self.view.page, self.view.verticalScrollBar().value()))
        self._show(page, anchor)

    def _list_pages(self) -> None:
        """List the index, and then each of its sections under a heading."""
        self._list_page("Contents", folders.MANUAL_INDEX)
        bold = self.contents.font()
        bold.setBold(True)
        for section in manual_sections():
            heading = QListWidgetItem(section.title, self.contents)
            heading.setFont(bold)
            heading.setForeground(self.palette().text())
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            for title, page in section.pages.items():
                self._list_page(title, page)

    def _list_page(self, title: str, page: Path) -> None:
        item = QListWidgetItem(title, self.contents)
        item.setData(Qt.ItemDataRole.UserRole, str(page))
        self._items[page] = item

    def _show(self, page: Path, anchor: str = "") -> None:
        self.view.show_page(page, anchor)
        if page in self._items:
            self.contents.setCurrentItem(self._items[page])
        else:  # Such as the licence.
            self.contents.setCurrentRow(-1)
        self.back_button.setEnabled(bool(self._visited))

    def _on_item(self, item: QListWidgetItem | None) -> None:
        page = item.data(Qt.ItemDataRole.UserRole) if item else None
        if page and Path(page) != self.view.page:
            self.turn_to(Path(page))

    def _go_back(self) -> None:
        page, scroll = self._visited.pop()
        self._show(page)
        self.view.document().size()  # It lays the whole page out, so that there is room to scroll.
        self.view.verticalScrollBar().setValue(scroll)

    def _find_next(self) -> None:
        """Go to the next place that has the words, on this page or on those that follow."""
        words = self.find_box.text().strip()
        if not words or self.view.find(words):
            return
        after = self._pages.index(self.view.page) + 1 if self.view.page in self._pages else 0
        for page in (*self._pages[after:], *self._pages[:after]):
            document = QTextDocument()
            document.setMarkdown(page.read_text("utf-8"))
            if not document.find(words).isNull():
                self.turn_to(page)
                self.view.find(words)
                return
        self.find_box.selectAll()
