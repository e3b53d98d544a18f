"""pickray beside trimesh with Embree, Open3D and VTK: times, and whether the answers agree."""

import argparse
import gc
import os
import sys
import time

import numpy as np
import open3d as o3d
import trimesh
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonCore import reference, vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkGenericCell, vtkPolyData, vtkStaticCellLocator

import pickray

ORIGIN, DIRECTION = np.array([0.31, 0.17, 4.0]), np.array([0.0, 0.0, -1.0])


def bumpy_sphere(triangles):
    """float64 positions and int64 indices, as NumPy and trimesh have them."""
    side = round((triangles / 2) ** 0.5)
    down, around = np.meshgrid(np.linspace(0, np.pi, side + 1), np.linspace(0, 2 * np.pi, side + 1), indexing="ij")
    radius = 1 + 0.05 * np.sin(12 * down) * np.sin(12 * around)
    unit = np.stack([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)], axis=-1)
    a = (np.arange(side)[:, None] * (side + 1) + np.arange(side)).ravel()
    indices = np.stack([a, a + 1, a + side + 1, a + 1, a + side + 2, a + side + 1], axis=-1)
    return (unit * radius[..., None]).reshape(-1, 3), indices.reshape(-1, 3)


def pickray_scene(positions, indices, tuning="balanced"):
    scene = pickray.Scene()
    scene.add(pickray.Mesh(positions, indices, tuning=tuning))
    return scene


def open3d_scene(positions, indices):
    scene = o3d.t.geometry.RaycastingScene()
    scene.add_triangles(positions.astype(np.float32), indices.astype(np.uint32))
    return scene


# Each gives what it built too, so that freeing it is not timed.
def first_pickray(positions, indices):
    scene = pickray_scene(positions, indices)
    hit = scene.raycast(ORIGIN, DIRECTION)
    return hit.distance, hit.primitive, scene


def first_trimesh(positions, indices):
    caster = trimesh.ray.ray_pyembree.RayMeshIntersector(trimesh.Trimesh(positions, indices, process=False))
    places, _, triangles = caster.intersects_location([ORIGIN], [DIRECTION], multiple_hits=False)
    return np.linalg.norm(places[0] - ORIGIN), triangles[0], caster


def first_open3d(positions, indices):
    scene = open3d_scene(positions, indices)
    found = scene.cast_rays(np.array([[*ORIGIN, *DIRECTION]], np.float32))
    return found["t_hit"].numpy()[0], found["primitive_ids"].numpy()[0], scene


def first_vtk(positions, indices):
    points, cells, data, locator = vtkPoints(), vtkCellArray(), vtkPolyData(), vtkStaticCellLocator()
    points.SetData(numpy_to_vtk(positions))
    cells.SetData(3, numpy_to_vtkIdTypeArray(indices.ravel()))
    data.SetPoints(points)
    data.SetPolys(cells)
    locator.SetDataSet(data)
    locator.BuildLocator()
    t, cell = reference(0.0), reference(0)
    end = ORIGIN + 8 * DIRECTION
    locator.IntersectWithLine(ORIGIN, end, 0.0, t, [0.0] * 3, [0.0] * 3, reference(0), cell, vtkGenericCell())
    return 8 * t.get(), cell.get(), locator


def race(contenders, rounds, clock):
    """The contenders take turns. Gives each one's least time, and its answer."""
    times, answers = dict.fromkeys(contenders, np.inf), {}
    for _ in range(rounds):
        for name, run in contenders.items():
            answers.pop(name, None)
            gc.collect()
            start = clock()
            answers[name] = run()
            times[name] = min(times[name], clock() - start)
    return times, answers


class Report:
    def __init__(self):
        self.missed = self.wrong = 0

    def row(self, title, figures, ratio, goal=None, is_met=True):
        verdict = "" if goal is None else f"goal {goal}: {'met' if is_met else 'MISSED'}"
        print(f"{title:52}{figures:62}{ratio:20}{verdict}", flush=True)
        self.missed += not is_met

    def check(self, is_right, complaint):
        if not is_right:
            print(f"  THE ANSWERS DIFFER: {complaint}")
            self.wrong += 1


def first_hit(report, title, positions, indices, rounds, clock):
    runs = {"pickray": first_pickray, "VTK": first_vtk, "Open3D": first_open3d, "trimesh": first_trimesh}
    times, answers = race({name: lambda run=run: run(positions, indices) for name, run in runs.items()}, rounds, clock)
    ratio = min(seconds for name, seconds in times.items() if name != "pickray") / times["pickray"]
    figures = ", ".join(f"{name} {1e3 * seconds:.1f}" for name, seconds in times.items()) + " ms"
    report.row(f"Arrays to the first hit, {title}", figures, f"{ratio:.1f}x as fast", "10x", ratio >= 10)
    distance, primitive, _ = answers["pickray"]
    for name, (other, triangle, _) in answers.items():
        report.check(abs(other - distance) < 1e-5 and triangle == primitive, f"{name} hit {triangle} at {other}")


def compare(report, ours, theirs, limit=1e-4):
    # Embree works in float, so it may leak at a seam and slides along a surface that a ray grazes.
    differing = np.mean(~np.isclose(ours, theirs, rtol=0, atol=limit))
    report.check(differing < 1e-3, f"{differing:.3%} of the distances")


def batches(report, positions, indices, count, rounds, clock):
    random = np.random.default_rng(1)
    origins = random.normal(size=(count, 3))
    origins *= 3 / np.linalg.norm(origins, axis=1, keepdims=True)
    side = round(count**0.5)
    grid = np.stack(np.meshgrid(*[np.linspace(-1.1, 1.1, side)] * 2, [0.0]), axis=-1).reshape(-1, 3)
    eyes = np.broadcast_to([0.1, 0.2, 3.0], grid.shape)
    sets = {"scattered": (origins, random.uniform(-0.7, 0.7, (count, 3)) - origins), "a camera's": (eyes, grid - eyes)}

    peer = open3d_scene(positions, indices)
    scenes = {tuning: pickray_scene(positions, indices, tuning) for tuning in ("balanced", "fast_queries")}
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    for threads in sorted({1, cores}):
        for title, (starts, ways) in sets.items():
            rays = np.hstack([starts, ways / np.linalg.norm(ways, axis=1, keepdims=True)]).astype(np.float32)
            starts, ways = rays[:, :3].copy(), rays[:, 3:].copy()
            runs = {
                name: lambda s=scene, o=starts, d=ways, n=threads: s.raycast_many(o, d, threads=n)
                for name, scene in scenes.items()
            }
            runs["Open3D"] = lambda r=rays, n=threads: peer.cast_rays(r, nthreads=n)
            times, answers = race(runs, rounds + 1, clock)  # The first round builds the trees.
            for name in scenes:
                ratio = times[name] / times["Open3D"]
                figures = (
                    f"pickray {1e9 * times[name] / len(rays):.0f}, Open3D {1e9 * times['Open3D'] / len(rays):.0f} ns"
                )
                label = f"A ray, {title}, {name}, {threads} thread{'s' * (threads > 1)}"
                report.row(label, figures, f"{ratio:.2f}x the time", "1.3x", ratio <= 1.3)
                compare(report, answers[name].distance, answers["Open3D"]["t_hit"].numpy())

    points = (positions[random.integers(len(positions), size=count // 20)] * 1.02).astype(np.float32)
    runs = {
        "pickray": lambda: scenes["balanced"].closest_many(points, threads=cores),
        "Open3D": lambda: peer.compute_closest_points(points, nthreads=cores),
    }
    times, answers = race(runs, rounds, clock)
    figures = ", ".join(f"{name} {1e9 * seconds / len(points):.0f}" for name, seconds in times.items()) + " ns"
    report.row(f"A closest point, {cores} threads", figures, f"{times['pickray'] / times['Open3D']:.2f}x the time")
    compare(report, answers["pickray"].distance, np.linalg.norm(answers["Open3D"]["points"].numpy() - points, axis=1))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triangles", type=int, default=1_000_000)
    parser.add_argument("--rays", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["first", "batches"])
    parser.add_argument("--cpu-time", action="store_true", help="of all threads, for a machine that is busy")
    arguments = parser.parse_args()
    clock = time.process_time if arguments.cpu_time else time.perf_counter

    positions, indices = bumpy_sphere(arguments.triangles)
    print(f"{len(indices):,} triangles; the least {'CPU' if arguments.cpu_time else 'wall'} time of each round")
    report = Report()
    if arguments.only != "batches":
        first_hit(report, "float64 and int64", positions, indices, arguments.rounds, clock)
        shuffled = np.random.default_rng(2).permutation(indices)
        first_hit(report, "triangles shuffled", positions, shuffled, arguments.rounds, clock)
    if arguments.only != "first":
        batches(report, positions, indices, arguments.rays, arguments.rounds, clock)
    print(f"{report.missed} goals missed; {report.wrong} comparisons of answers failed")
    return report.wrong > 0


if __name__ == "__main__":
    sys.exit(main())
