// One channel of a texture's top level, sampled as the GPU does. An image is read when a query first needs it.
import {
  AlphaFormat, ClampToEdgeWrapping, DataUtils, FloatType, HalfFloatType, MirroredRepeatWrapping, NearestFilter,
  RedFormat, RGBAFormat, RGFormat, SRGBColorSpace, UnsignedByteType, type Texture,
} from 'three';

export const green = 1;
export const alpha = 3;
type Channel = typeof green | typeof alpha;

interface Texels {
  width: number;
  height: number;
  at(index: number): number;
}

interface Image {
  data?: ArrayLike<number> | null;
  complete?: boolean;
  width?: number;
  height?: number;
  naturalWidth?: number;
  naturalHeight?: number;
  videoWidth?: number;
  videoHeight?: number;
  displayWidth?: number;
  displayHeight?: number;
}

const uniform = (value: number): Texels => ({ width: 1, height: 1, at: () => value });
const rgbFormat = 1022; // Not every release exports it.
const channelCounts: Partial<Record<number, number>> = {
  [RGBAFormat]: 4, [rgbFormat]: 3, [RGFormat]: 2, [RedFormat]: 1, [AlphaFormat]: 1,
};

/** Says so if its texels are only on the GPU. */
export function limitOf(texture: Texture): string | null {
  const isRendered =
    texture.isRenderTargetTexture || 'isFramebufferTexture' in texture || 'isExternalTexture' in texture;
  const kind = 'isCompressedTexture' in texture ? 'compressed' : isRendered ? 'rendered' : null;
  return kind && `the alpha of a ${kind} texture cannot be read, so it is picked as solid`;
}

function readData({ format, type }: Texture, image: Image, data: ArrayLike<number>, channel: Channel): Texels {
  const step = channelCounts[format];
  if (!step) throw new Error(`its format is ${format}`);
  const offset = format === AlphaFormat ? channel - alpha : channel;
  if (offset < 0 || offset >= step) return uniform(channel === alpha ? 1 : 0);
  const { width = 0, height = 0 } = image;
  if (!(width * height > 0 && data.length >= width * height * step)) throw new Error('its data do not fit its size');
  if (type === UnsignedByteType) return { width, height, at: (i) => data[i * step + offset] / 255 };
  const isRawHalf = type === HalfFloatType && data instanceof Uint16Array;
  if (isRawHalf) return { width, height, at: (i) => DataUtils.fromHalfFloat(data[i * step + offset]) };
  if (type === FloatType || type === HalfFloatType) return { width, height, at: (i) => data[i * step + offset] };
  throw new Error(`its type is ${type}`);
}

/** Null until the image has loaded. */
function read(texture: Texture, channel: Channel): Texels | null {
  const image = texture.image as Image | null;
  if (!image || image.complete === false) return null;
  if (image.data) return readData(texture, image, image.data, channel);
  const width = image.naturalWidth ?? image.videoWidth ?? image.displayWidth ?? image.width;
  const height = image.naturalHeight ?? image.videoHeight ?? image.displayHeight ?? image.height;
  if (!width || !height) return null;
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  context.drawImage(image as CanvasImageSource, 0, 0, width, height);
  const { data } = context.getImageData(0, 0, width, height);
  const bytes = new Uint8Array(width * height);
  for (let i = 0; i < bytes.length; ++i) bytes[i] = data[4 * i + channel];
  return texelsOfBytes(bytes, width, height);
}

// Apart, so that the closure does not keep all four channels.
const texelsOfBytes = (bytes: Uint8Array, width: number, height: number): Texels =>
  ({ width, height, at: (i) => bytes[i] / 255 });

function wrap(index: number, size: number, mode: number): number {
  if (mode === ClampToEdgeWrapping) return Math.min(Math.max(index, 0), size - 1);
  const period = mode === MirroredRepeatWrapping ? 2 * size : size;
  const within = index - period * Math.floor(index / period);
  return within < size ? within : period - 1 - within;
}

const toLinear = (value: number) => (value < 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);

function fetch(texture: Texture, texels: Texels, channel: Channel, flip: boolean, x: number, y: number): number {
  const row = wrap(y, texels.height, texture.wrapT);
  const value = texels.at((flip ? texels.height - 1 - row : row) * texels.width + wrap(x, texels.width, texture.wrapS));
  return channel === green && texture.colorSpace === SRGBColorSpace ? toLinear(value) : value;
}

export class Textures {
  readonly #read = new WeakMap<object, { version: number; image: unknown; channels: (Texels | null)[] }>();

  /** `placing` is the texture whose transform applies. `onError` is told why an image is taken as solid. */
  sample(
    texture: Texture, channel: Channel, u: number, v: number, placing: Texture | null, onError: (why: string) => void,
  ): number {
    const texels = this.#texels(texture, channel, onError);
    // Until then, three.js binds a clear texture.
    if (!texels) return 0;
    if (placing) {
      if (placing.matrixAutoUpdate) placing.updateMatrix();
      const m = placing.matrix.elements;
      const placedU = m[0] * u + m[3] * v + m[6];
      v = m[1] * u + m[4] * v + m[7];
      u = placedU;
    }
    const flip = texture.flipY && !(typeof ImageBitmap !== 'undefined' && texture.image instanceof ImageBitmap);
    if (texture.magFilter === NearestFilter)
      return fetch(texture, texels, channel, flip, Math.floor(u * texels.width), Math.floor(v * texels.height));
    const x = u * texels.width - 0.5;
    const y = v * texels.height - 0.5;
    const left = Math.floor(x);
    const low = Math.floor(y);
    const a = fetch(texture, texels, channel, flip, left, low);
    const b = fetch(texture, texels, channel, flip, left + 1, low);
    const c = fetch(texture, texels, channel, flip, left, low + 1);
    const d = fetch(texture, texels, channel, flip, left + 1, low + 1);
    const lower = a + (b - a) * (x - left);
    return lower + (c + (d - c) * (x - left) - lower) * (y - low);
  }

  #texels(texture: Texture, channel: Channel, onError: (why: string) => void): Texels | null {
    const { source } = texture;
    let entry = this.#read.get(source);
    if (entry?.version !== source.version || entry.image !== source.data)
      this.#read.set(source, (entry = { version: source.version, image: source.data, channels: [] }));
    const known = entry.channels[channel];
    if (known) return known;
    let limit = limitOf(texture);
    try {
      if (!limit) return (entry.channels[channel] = read(texture, channel));
    } catch (error) {
      limit = `a texture cannot be read, so it is picked as solid: ${(error as Error).message}`;
    }
    onError(limit);
    return (entry.channels[channel] = uniform(1));
  }
}
