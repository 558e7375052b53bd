# pyinstaller --noconfirm asterview.spec [-- full]
#
# The light kind leaves out training. The full kind takes whichever torch is installed.
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtGui import QImageReader

from asterview import __version__
from asterview.workspace.storage.file_names import WORKSPACE_SUFFIX

FULL = sys.argv[1:] == ["full"]
NAME = "AsterView-full" if FULL else "AsterView"
ROOT = Path(SPECPATH)
TRAINING = ["torch", "sklearn", "skl2onnx", "onnx", "onnxscript", "onnx_ir", "joblib", "sympy"]
# Those need these, which other libraries would take along only because they are installed.
TRAINING += ["fsspec", "jinja2", "mpmath", "narwhals", "networkx"]
UNUSED = ["tkinter", "IPython", "pytest", "hypothesis", "mypy", "astroquery.gaia", "reproject", "dask"]
UNUSED += ["zarr", "numcodecs", "cryptography", "skimage", "PIL._avif", "PIL._webp", "matplotlib.testing"]
UNUSED += ["_pytest", "py", "cffi", "rich", "pygments", "pydoc_data", "sphinx"]
UNUSED += ["astropy.samp", "astropy.timeseries"]
UNUSED += [f"PySide6.Qt{part}" for part in ("Network", "Qml", "Quick", "Sql", "Designer")]
UNUSED_FILES = [
    # Qt's GTK theme would bring in all of GTK, and its virtual keyboard all of QML.
    r"libqgtk3|virtualkeyboard|Qt6(Qml|Quick|Pdf)|Qt/translations",
    # Screens and input devices with no desktop, and formats that no picture of ours has.
    r"libq(eglfs|linuxfb|minimalegl|vkkhrdisplay|vnc)|Qt6EglF|plugins/generic/|imageformats/.*q(tiff|webp)",
    # The Earth's orientation, day by day. No time or position of ours depends on it.
    r"astropy_iers_data/data/(eopc04|finals2000A)",
    r"sample_data|astropy/.*(/tests/|\.[ch]$)",
]

# astropy's hook names every module in it. Following its tests' imports would take a minute.
ASTROPY = Path(find_spec("astropy").origin).parent
for pattern in ("*/**/tests", "**/conftest.py", "**/setup_package.py"):
    for path in ASTROPY.glob(pattern):
        UNUSED.append(".".join(path.relative_to(ASTROPY.parent).with_suffix("").parts))

icon = QImageReader(str(ROOT / "resources/icon.svg"))
icon.setScaledSize(icon.size() * (512 / icon.size().width()))
ICON = Path(workpath) / "icon.png"
assert icon.read().save(str(ICON))

# Collecting astroquery's submodules would import astroquery.gaia, which goes online.
datas = [(str(ROOT / part), f"asterview/bundled/{part}") for part in ("docs", "models", "resources")]
# The manual shows these too.
for name in ("README.md", "CHANGELOG.md", "LICENSE", "CITATION.cff"):
    datas.append((str(ROOT / name), "asterview/bundled"))
# specutils and asdf are here because specreduce needs them.
for package in ("astroquery", "pyvo", "anyascii", "specutils", "mpc_designation", "asdf", "asdf_standard"):
    datas += collect_data_files(package, excludes=["**/tests"])
for package in ("asdf", "asdf-astropy", "gwcs", "specutils", "ndcube", "specreduce", "ccdproc"):
    datas += copy_metadata(package)
# All of our own modules, since some are imported by name, as the readers of file formats are.
hidden = collect_submodules("asterview")
for package in ("astroscrappy", "specutils.io"):
    hidden += collect_submodules(package, lambda name: not re.search("test|setup_package", name))
hidden += [f"matplotlib.backends.backend_{format}" for format in ("agg", "pdf", "svg")]
if FULL:
    hidden += collect_submodules("onnxscript") + collect_submodules("onnx_ir")

analysis = Analysis(
    [str(ROOT / "asterview/__main__.py")],
    pathex=[str(ROOT)],
    datas=datas,
    hiddenimports=hidden,
    excludes=UNUSED + ([] if FULL else TRAINING),
    hooksconfig={"matplotlib": {"backends": "Agg"}},
    # One compiles its own source, and the other finds its readers by listing their files.
    module_collection_mode={"onnxscript": "pyz+py", "specutils.io": "pyz+py"},
)
binaries, datas = (
    [entry for entry in entries if not re.search("|".join(UNUSED_FILES), Path(entry[0]).as_posix())]
    for entries in (analysis.binaries, analysis.datas)
)


def windows_version():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")[:3]), 0)
    texts = {"ProductName": "AsterView", "FileVersion": __version__, "ProductVersion": __version__}
    table = info.StringTable("040904B0", [info.StringStruct(*item) for item in texts.items()])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table])])


def document_type(name, role, rank, **matching):
    return {"CFBundleTypeName": name, "CFBundleTypeRole": role, "LSHandlerRank": rank, **matching}


def macos_properties():
    workspaces = [WORKSPACE_SUFFIX.removeprefix(".")]
    spectra = "txt dat csv tsv ecsv tab lbl fits fit fts vot xml json xlsx zip gz tgz".split()
    return {
        # PyInstaller would describe the last program, which is the one for the console.
        "CFBundleExecutable": "asterview-gui",
        "LSBackgroundOnly": False,
        "NSHighResolutionCapable": True,
        "CFBundleDocumentTypes": [
            document_type("Workspace", "Editor", "Owner", CFBundleTypeExtensions=workspaces),
            document_type("Spectrum", "Viewer", "Alternate", CFBundleTypeExtensions=spectra),
            document_type("Folder", "Viewer", "Alternate", LSItemContentTypes=["public.folder"]),
            # A spectrum may have any name, so any file may be dropped on the Dock's icon.
            document_type("File", "Viewer", "None", LSItemContentTypes=["public.data"]),
        ],
    }


modules = PYZ(analysis.pure)
# On Linux one program serves for both. Elsewhere a console program would open a console.
consoles = {"asterview": True} if sys.platform == "linux" else {"asterview-gui": False, "asterview": True}
programs = [
    EXE(
        modules,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        upx=False,
        icon=None if sys.platform == "linux" else str(ICON),
        version=windows_version() if sys.platform == "win32" else None,
    )
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, datas, upx=False, name=NAME)
if sys.platform == "linux":
    # Debugging symbols. Stripping would break the libraries that wheels bring along in `*.libs`.
    libraries = [path for path in (Path(DISTPATH) / NAME).rglob("*.so*") if not path.is_symlink()]
    of_python = [path for path in libraries if re.search(r"cpython-|abi3\.so$|libpython", path.name)]
    subprocess.run(["strip", "--strip-debug", *of_python], check=True)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=str(ICON),
        version=__version__,
        info_plist=macos_properties(),
    )
