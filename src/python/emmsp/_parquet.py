"""Parquet through pyarrow, for the extension to call. Arrow's C structs come as their addresses."""

import importlib.util
import os


def remedy() -> str:
    return "" if importlib.util.find_spec("pyarrow") else "pyarrow; run: pip install pyarrow"


def read(path: bytes, columns: list[str], batch_rows: int, stream: int) -> int:
    import pyarrow as pa
    import pyarrow.parquet as pq

    # With a buffer and no reading ahead, a page is read only when a batch needs it.
    file = pq.ParquetFile(pa.OSFile(os.fsdecode(path)), buffer_size=1 << 16, pre_buffer=False)
    whole = file.schema_arrow
    wanted = set(columns or whole.names)
    schema = pa.schema([field for field in whole if field.name in wanted])
    batches = file.iter_batches(batch_rows, columns=schema.names, use_threads=False)
    pa.RecordBatchReader.from_batches(schema, batches)._export_to_c(stream)
    return int(file.metadata.num_rows)


class Writer:
    def __init__(self, path: str, schema: int) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        self._schema = pa.Schema._import_from_c(schema)
        self._import = pa.RecordBatch._import_from_c
        self._writer = pq.ParquetWriter(path, self._schema)

    def write(self, batch: int) -> None:
        self._writer.write_batch(self._import(batch, self._schema))

    def close(self) -> None:
        self._writer.close()
