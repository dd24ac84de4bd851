#!/usr/bin/env python3
"""Records what a real H100 does with CUDA programs, as NAME.json files in the corpus's format.

Needs nvcc, Nsight Compute and c++filt. Kernels named setup_* and check_* are not profiled.
"""
import argparse
import csv
import json
import re
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

NATIVE = "-arch=sm_90"
BUILDS = [f"-arch=sm_{n}" for n in (75, 80, 86, 89, 90)] + [f"{NATIVE} -maxrregcount={n}" for n in (32, 64)]
TIME = "gpu__time_duration.sum"
METRICS = {
    "warp_instructions": "smsp__inst_executed.sum",
    "thread_instructions": "smsp__thread_inst_executed.sum",
    "global_load_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "global_store_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "local_load_sectors": "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum",
    "local_store_sectors": "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum",
    "shared_load_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
    "shared_store_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
    "l1_hit_percent": "l1tex__t_sector_hit_rate.pct",
    "l2_hit_percent": "lts__t_sector_hit_rate.pct",
    "dram_read_bytes": "dram__bytes_read.sum",
    "dram_write_bytes": "dram__bytes_write.sum",
    "occupancy_percent": "sm__maximum_warps_per_active_cycle_pct",
    "achieved_occupancy_percent": "sm__warps_active.avg.pct_of_peak_sustained_active",
    "cycles": "sm__cycles_elapsed.max",
    "registers": "launch__registers_per_thread",
}
ENTRY = re.compile(r"Function properties for (\S+)\n\s*(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads\n"
                   r".*Used (\d+) registers(?:.* (\d+) bytes smem)?")


def run(*command, check=True):
    return subprocess.run(command, capture_output=True, text=True, check=check)


def demangle(symbol):
    return run("c++filt", "-p", symbol).stdout.strip()


def resources(source, flags):
    log = run("nvcc", "-std=c++17", "-cubin", "-Xptxas", "-v", "-o", "/dev/null", *flags.split(), source).stderr
    kernels = [{"name": demangle(symbol), "symbol": symbol, "registers": int(registers), "stack_frame_bytes": int(frame),
                "spill_store_bytes": int(stores), "spill_load_bytes": int(loads), "shared_bytes": int(shared or 0)}
               for symbol, frame, stores, loads, registers, shared in ENTRY.findall(log)]
    return sorted(kernels, key=lambda kernel: kernel["name"])


def build(source, folder, builds):
    if folder:
        run("nvcc", "-std=c++17", NATIVE, "-o", folder / source.stem, source)
    return {flags: resources(source, flags) for flags in builds}


def profile(program, kernels, metrics):
    """Returns a row for each launch, with caches flushed first and clocks left free."""
    names = "|".join({k["name"].partition("<")[0] for k in kernels if not k["name"].startswith(("setup_", "check_"))})
    log = run("ncu", "--clock-control", "none", "--csv", "--page", "raw", "--print-units", "base", "--print-kernel-base", "mangled",
              "--kernel-name", f"regex:^({names})$", "--metrics", ",".join(metrics), program).stdout
    return list(csv.DictReader(line for line in log.splitlines() if line.startswith('"')))[1:]


def number(text):
    value = float(text.replace(",", ""))
    return int(value) if value.is_integer() else value


def launch(rows):
    first, times = rows[0], [number(row[TIME]) / 1000 for row in rows]
    grid, block = ([int(n) for n in re.findall(r"\d+", first[key])] for key in ("Grid Size", "Block Size"))
    return {"name": demangle(first["Kernel Name"]), "grid": grid, "block": block,
            "microseconds": round(statistics.median(times), 3), "microseconds_range": [min(times), max(times)],
            **{key: number(first[metric]) for key, metric in METRICS.items()}}


def record(program, ptxas, repeats):
    done = run(program, check=False)
    passes = [profile(program, ptxas[NATIVE], [TIME, *METRICS.values()])]
    passes += [profile(program, ptxas[NATIVE], [TIME]) for _ in range(repeats - 1)]
    return {"stdout": done.stdout, "exit_code": done.returncode, "launches": [launch(rows) for rows in zip(*passes)]}


def spell(answers):
    """Gives each kernel and launch one line."""
    return re.sub(r'\{\s+"name".*?\}', lambda row: json.dumps(json.loads(row[0])), json.dumps(answers, indent=1), flags=re.S) + "\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--native-only", action="store_true", help="record ptxas's figures for sm_90 alone")
    parser.add_argument("--compile-only", action="store_true", help="record only ptxas's figures, which needs no GPU")
    parser.add_argument("--repeats", type=int, default=3, help="how many times to take the median of")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        folder = None if args.compile_only else Path(name)
        built = list(pool.map(lambda source: build(source, folder, [NATIVE] if args.native_only else BUILDS), args.sources))
        for source, ptxas in zip(args.sources, built):
            ran = record(folder / source.stem, ptxas, args.repeats) if folder else {}
            source.with_suffix(".json").write_text(spell({"ptxas": ptxas, **ran}))
            print(source, flush=True)


main()
