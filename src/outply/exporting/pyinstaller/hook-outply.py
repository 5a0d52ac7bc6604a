"""What a PyInstaller bundle needs of outply."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

hiddenimports = collect_submodules("outply")
excludedimports = ["torch", "dask", "distributed", "pyspiel", "PyInstaller"]
# The name of compiled code is a digest of our source, and of these two versions.
module_collection_mode = "pyz+py"
datas = [
    *collect_data_files("outply"),
    *collect_data_files("numpy", include_py_files=True, includes=["version.py"]),
    *collect_data_files("llvmlite", include_py_files=True, includes=["_version.py"]),
]
