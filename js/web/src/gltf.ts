import {
  AnimationMixer,
  Box3,
  Group,
  LoadingManager,
  MeshStandardMaterial,
  SkinnedMesh,
  Sphere,
  Vector3,
} from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader, type GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { reasonOf } from './dom.js';
import { findFile, type Files } from './files.js';
import { drawablesOf, type World } from './world.js';

/** The parts of a file's JSON that are checked before the loader reads it. */
interface Needs {
  buffers?: { uri?: string }[];
  nodes?: { children?: number[] }[];
  extensionsRequired?: string[];
}

const isInline = (uri: string) => /^(data|blob):/i.test(uri);

/** The loader would wait for ever on a cycle. */
function isForest(nodes: NonNullable<Needs['nodes']>): boolean {
  const children = nodes.flatMap((node) => node.children ?? []);
  const hasParent = new Set(children);
  const reached = new Set([...nodes.keys()].filter((node) => !hasParent.has(node)));
  for (const node of reached) for (const child of nodes[node]?.children ?? []) reached.add(child);
  return hasParent.size === children.length && nodes.every((_, node) => reached.has(node));
}

async function parse(path: string, files: Files, warnings: Set<string>): Promise<GLTF> {
  const data = await files.get(path)!.arrayBuffer();
  if (!/^(glTF|\s*\{)/.test(new TextDecoder().decode(data.slice(0, 256)))) throw new Error('it is not a glTF file');

  // Every address in the file leads to one of the user's files or to nothing, so none reaches the network.
  const urls: string[] = [];
  const nothing = 'data:,';
  const manager = new LoadingManager().setURLModifier((uri) => {
    if (isInline(uri)) return uri;
    const file = findFile(files, path, uri);
    if (file) urls.push(URL.createObjectURL(file));
    else warnings.add(`the image “${uri}” was not given with it`);
    return file ? urls.at(-1)! : nothing;
  });
  manager.onError = (url) => url !== nothing && warnings.add('one of its images cannot be read');

  const draco = new DRACOLoader().setWorkerLimit(1);
  const loader = new GLTFLoader(manager).setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);
  loader.register((parser) => ({
    name: 'needs',
    beforeRoot() {
      const { buffers = [], nodes = [], extensionsRequired = [] } = parser.json as Needs;
      const missing = buffers.find(({ uri }) => uri !== undefined && !isInline(uri) && !findFile(files, path, uri));
      if (missing) return Promise.reject(new Error(`it needs “${missing.uri}”; give the two together`));
      if (!isForest(nodes)) return Promise.reject(new Error('one of its nodes has two parents, or is below itself'));
      const unknown = extensionsRequired.find((name) => name === 'KHR_texture_basisu' || !(name in parser.extensions));
      return unknown ? Promise.reject(new Error(`it needs ${unknown}, which this page does not read`)) : null;
    },
  }));
  try {
    return await loader.parseAsync(data, '');
  } catch (error) {
    if (/Legacy binary|Unsupported asset/.test(reasonOf(error))) throw new Error('it is not glTF 2.0');
    // The loader checks little, so most damage shows as the language's own errors.
    const isDamage = error instanceof TypeError || error instanceof RangeError || error instanceof SyntaxError;
    throw isDamage ? new Error(`it is damaged or cut short (${error.message})`) : error;
  } finally {
    draco.dispose();
    for (const url of urls) URL.revokeObjectURL(url);
  }
}

/** The model at `path`, and what it has to do without. Throws the reason if it cannot be shown. */
export async function loadWorld(path: string, files: Files): Promise<{ world: World; warnings: string[] }> {
  const warnings = new Set<string>();
  const { scene, animations } = await parse(path, files, warnings);
  if (!scene) throw new Error('it has no scene');
  const root = new Group().add(scene);
  const mixer = animations.length > 0 ? new AnimationMixer(scene) : null;
  mixer?.clipAction(animations[0]).play();
  mixer?.setTime(0);
  root.updateMatrixWorld(true);

  const box = new Box3().setFromObject(root);
  if (box.isEmpty()) throw new Error('it has nothing to draw');
  const { center, radius: size } = box.getBoundingSphere(new Sphere());
  if (!Number.isFinite(size)) throw new Error('it has positions that are not finite');
  const radius = size || 1;

  for (const object of drawablesOf(root)) {
    if (object instanceof SkinnedMesh) {
      // Room for later poses, which three.js would otherwise neither draw nor raycast.
      object.computeBoundingSphere();
      object.boundingSphere!.radius *= 2;
      object.boundingBox = null;
      object.frustumCulled = false;
    }
    // Bare metal would be black, with no surroundings to mirror.
    for (const material of [object.material].flat())
      if (material instanceof MeshStandardMaterial) material.metalness = Math.min(material.metalness, 0.3);
  }

  const isPosed = mixer !== null || drawablesOf(root).some((object) => object instanceof SkinnedMesh);
  // So that the whole turns about its middle.
  root.position.copy(center);
  scene.position.sub(center);

  const eye = new Vector3(0.55, 0.4, 1).setLength(3.2 * radius).add(center);
  const world: World = {
    name: files.get(path)!.name,
    root,
    home: { eye, target: center, radius },
    examples: [],
    whole: isPosed ? root : undefined,
    animate: mixer ? (time) => void mixer.setTime(time) : undefined,
  };
  return { world, warnings: [...warnings] };
}
