// pickray/three beside three-mesh-bvh. `scripts/bench js WORD` runs only the groups with WORD in their names.
// Times are the process's CPU time, so compiling and collecting count. Contenders take turns, and the median is given.
import { cpus } from 'node:os';
import * as THREE from 'three';
import { acceleratedRaycast, CENTER, MeshBVH, ObjectBVH, SAH, SkinnedMeshBVH } from 'three-mesh-bvh';
import { Picker } from 'pickray/three';
import { character, crowd, manyObjects, raysAt, terrain } from './scenes.js';

async function timed(action) {
  const before = process.cpuUsage();
  const result = await action();
  const { user, system } = process.cpuUsage(before);
  return { time: (user + system) / 1000, result };
}

/** Lets collection and compiling on other threads end, so that one contender does not pay for the other. */
async function settle() {
  globalThis.gc();
  await new Promise((resolve) => setTimeout(resolve, 100));
}

const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

let missed = 0;

function print(name, ours, theirs, outcome, goal, isMet) {
  const format = (ms) =>
    ms === null ? '' : ms < 0.1 ? `${(1000 * ms).toPrecision(3)} us` : `${ms.toFixed(ms < 10 ? 2 : 0)} ms`;
  const cells = [name.padEnd(56), format(ours).padStart(10), format(theirs).padStart(16), outcome.padStart(9)];
  console.log(`${cells.join('')}  ${goal && `${goal.padEnd(14)}${isMet ? 'met' : 'MISSED'}`}`.trimEnd());
  if (goal && !isMet) ++missed;
}

function checkAnswers(name, ours, theirs) {
  const differs = (hit, i) =>
    hit?.instanceId !== theirs[i]?.instanceId || Math.abs((hit?.distance ?? -1) - (theirs[i]?.distance ?? -1)) > 1e-4;
  const wrong = ours.findIndex(differs);
  if (wrong >= 0 || ours.length !== theirs.length) throw new Error(`${name}: answer ${wrong} differs`);
  if (!ours.some(Boolean)) throw new Error(`${name}: nothing was hit`);
}

/** A contender is an async generator: each `yield` ends the work of one row, and gives its hits. */
async function compare(rows, rounds, ours, theirs) {
  const times = rows.map(() => [[], []]);
  for (let round = 0; round < rounds; ++round) {
    const answers = [];
    for (const [side, contender] of [ours, theirs].entries()) {
      const steps = contender();
      answers.push([]);
      for (const row of rows.keys()) {
        await settle();
        const { time, result } = await timed(() => steps.next());
        times[row][side].push(time / (rows[row].counts?.[side] ?? 1));
        answers[side].push(result.value);
      }
      await steps.next();
    }
    rows.forEach(({ name }, row) => checkAnswers(name, answers[0][row], answers[1][row]));
  }
  rows.forEach(({ name, goal, tellsFirst }, row) => {
    const [mine, peer] = times[row].map(median);
    print(name, mine, peer, `${(peer / mine).toFixed(1)}x`, goal ? `${goal}x or more` : '', peer / mine >= goal);
    const [[myFirst], [peerFirst]] = times[row];
    if (tellsFirst)
      print('  in the first round, with compiling', myFirst, peerFirst, `${(peerFirst / myFirst).toFixed(1)}x`, '');
  });
}

/** What is compared. Hits are not kept: V8 would learn to make them in its old generation, which slows both sides. */
const answer = (hit) => hit && { distance: hit.distance, instanceId: hit.instanceId };

/** Only the first hit is asked for, and the peer is called directly, without a walk of the scene. */
function castWith(tree, mesh, raycaster) {
  const hits = [];
  tree.raycastObject3D(mesh, raycaster, hits);
  return hits[0];
}

function castMany(rays, repeats, cast) {
  const kept = [];
  const raycaster = Object.assign(new THREE.Raycaster(), { firstHitOnly: true });
  for (let i = 0; i < repeats * rays.length; ++i) {
    raycaster.ray = rays[i % rays.length].ray;
    const hit = cast(raycaster);
    if (i < 500) kept.push(answer(hit));
  }
  return kept;
}

const groups = {
  async cold() {
    const mesh = terrain(1_000_000);
    const [first, ...rest] = raysAt(200, 0.9);
    const indices = mesh.geometry.index.array.slice();
    const rows = [
      { name: '1M triangles: from the buffers to the first pick', goal: 15, tellsFirst: true },
      { name: '1M triangles: picks 2 to 200 together', goal: 1, tellsFirst: true },
    ];
    await compare(rows, 9, async function* () {
      const picker = await Picker.create(mesh);
      yield [answer(picker.intersectFirst(first))];
      yield rest.map((raycaster) => answer(picker.intersectFirst(raycaster)));
      picker.dispose();
    }, async function* () {
      // Its quickest build, which reorders the indices.
      const tree = new MeshBVH(mesh.geometry, { strategy: CENTER });
      yield [answer(castWith(tree, mesh, first))];
      yield rest.map((raycaster) => answer(castWith(tree, mesh, raycaster)));
      mesh.geometry.index.array.set(indices);
    });
  },

  async prepared() {
    const [mesh, twin] = [terrain(1_000_000), terrain(1_000_000)];
    const rays = raysAt(20_000, 0.9);
    // Each has its best trees.
    const tree = new MeshBVH(twin.geometry, { strategy: SAH });
    for (const tuning of ['fast_queries', 'balanced']) {
      const picker = await Picker.create(mesh, { tuning });
      picker.prepare();
      const counts = [2 * rays.length, 2 * rays.length];
      await compare([{ name: `1M triangles: a prepared ray (${tuning})`, goal: 2, counts }], 9, async function* () {
        yield castMany(rays, 2, (raycaster) => picker.intersectFirst(raycaster));
      }, async function* () {
        yield castMany(rays, 2, (raycaster) => castWith(tree, twin, raycaster));
      });
      picker.dispose();
    }
  },

  async posed() {
    const [mesh, twin] = [character(50_000, 60), character(50_000, 60)];
    const rays = raysAt(500, 0.04);
    const picker = await Picker.create(mesh);
    picker.prepare();
    const tree = new SkinnedMeshBVH(twin);
    const counts = [2000, 5];
    const name = '50,000 triangles, 60 bones: a new pose and a pick';
    await compare([{ name, goal: 100, counts }], 5, async function* () {
      const hits = [];
      for (let frame = 0; frame < counts[0]; ++frame) {
        mesh.bend(frame);
        picker.sync();
        hits.push(answer(picker.intersectFirst(rays[frame % rays.length])));
      }
      yield hits.slice(0, counts[1]);
    }, async function* () {
      yield Array.from({ length: counts[1] }, (_, frame) => {
        twin.bend(frame);
        tree.refit();
        return answer(castWith(tree, twin, rays[frame]));
      });
    });
    picker.dispose();
  },

  async instances() {
    const mesh = crowd(100_000);
    const [first, ...rest] = raysAt(200, 0.5);
    const matrices = mesh.instanceMatrix.array.slice();
    const drift = () => {
      for (let i = 13; i < matrices.length; i += 16) mesh.instanceMatrix.array[i] += 0.001;
      mesh.instanceMatrix.needsUpdate = true;
    };
    const rows = [
      { name: '100,000 instances: the first pick', goal: 1 },
      { name: '100,000 instances: picks 2 to 200 together' },
      { name: '100,000 instances: move all and pick', counts: [5, 5] },
    ];
    await compare(rows, 3, async function* () {
      const picker = await Picker.create(mesh);
      yield [answer(picker.intersectFirst(first))];
      yield rest.map((raycaster) => answer(picker.intersectFirst(raycaster)));
      yield rest.slice(0, 5).map((raycaster) => (drift(), picker.sync(), answer(picker.intersectFirst(raycaster))));
      picker.dispose();
      mesh.instanceMatrix.array.set(matrices);
    }, async function* () {
      const { raycast } = THREE.Mesh.prototype;
      THREE.Mesh.prototype.raycast = acceleratedRaycast;
      mesh.geometry.boundsTree = new MeshBVH(mesh.geometry);
      const tree = new ObjectBVH(mesh);
      yield [answer(tree.raycast(first)[0])];
      yield rest.map((raycaster) => answer(tree.raycast(raycaster)[0]));
      yield rest.slice(0, 5).map((raycaster) => (drift(), tree.refit(), answer(tree.raycast(raycaster)[0])));
      THREE.Mesh.prototype.raycast = raycast;
      mesh.instanceMatrix.array.set(matrices);
    });
  },

  async sync() {
    for (const [name, geometries, materials] of [
      ['20 materials', 20, 20],
      ['a material each', 20, 10_000],
      ['nothing shared', 10_000, 10_000],
    ]) {
      const root = manyObjects(10_000, geometries, materials);
      const picker = await Picker.create(root);
      await settle();
      const times = [];
      for (let round = 0; round < 7; ++round)
        times.push(
          (
            await timed(() => {
              for (let i = 0; i < 40; ++i) picker.sync();
            })
          ).time / 40,
        );
      print(`10,000 unchanged objects: sync, ${name}`, median(times), null, '', 'under 1 ms', median(times) < 1);

      // It does look at them.
      const last = root.children.at(-1).children.at(-1);
      last.position.y = 5;
      last.updateMatrixWorld();
      picker.sync();
      const down = new THREE.Raycaster(last.getWorldPosition(new THREE.Vector3()).setY(9), new THREE.Vector3(0, -1, 0));
      if (!(picker.intersectFirst(down)?.distance < 6)) throw new Error('sync missed a move');
      picker.dispose();
    }
  },
};

const chosen = Object.keys(groups).filter((name) => name.includes(process.argv[2] ?? ''));
if (chosen.length === 0) {
  console.error(`No group has that in its name. They are: ${Object.keys(groups).join(', ')}.`);
  process.exit(2);
}
// Loading the module is paid once for a page, as loading the peer's code is.
const loading = await timed(async () => (await Picker.create(new THREE.Group())).dispose());
console.log(`${cpus()[0].model}, Node.js ${process.versions.node}, three.js r${THREE.REVISION}\n`);
console.log(`${''.padEnd(56)}   pickray  three-mesh-bvh    ratio  goal`);
print('Loading the module, once', loading.time, null, '', '');
for (const name of chosen) await groups[name]();
console.log(`\nThe answers agree. ${missed === 0 ? 'Every goal is met.' : `Goals missed: ${missed}.`}`);
