// Writes safetensors and GGUF files. A tensor is [name, type, shape, data].

const bytesOf = (data) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
const text = (string) => new TextEncoder().encode(string);
const long = (value) => BigUint64Array.of(BigInt(value));

function joined(parts) {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.byteLength, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(bytesOf(part), at);
    at += part.byteLength;
  }
  return whole;
}

/** The start of a safetensors file with this header. */
export function safetensorsHeader(header) {
  const json = text(typeof header === "string" ? header : JSON.stringify(header));
  return joined([long(json.length), json]);
}

export function safetensors(tensors, metadata) {
  let end = 0;
  const entries = tensors.map(([name, dtype, shape, data]) => {
    end += data.byteLength;
    return [name, { dtype, shape, data_offsets: [end - data.byteLength, end] }];
  });
  const header = safetensorsHeader({ __metadata__: metadata, ...Object.fromEntries(entries) });
  return joined([header, ...tensors.map(([, , , data]) => data)]);
}

const GGML_TYPES = { F32: 0, F16: 1, Q5_0: 6, Q8_0: 8, Q2_K: 10, Q4_K: 12, Q6_K: 14, BF16: 30 };

/** Metadata are strings or small whole numbers. */
export function gguf(tensors, metadata = {}) {
  const string = (value) => [long(text(value).length), text(value)];
  const padded = (bytes) => joined([bytes, new Uint8Array(-bytes.byteLength & 31)]);
  const parts = [text("GGUF"), Uint32Array.of(3), long(tensors.length), long(Object.keys(metadata).length)];
  for (const [key, value] of Object.entries(metadata))
    parts.push(
      ...string(key),
      ...(typeof value === "string" ? [Uint32Array.of(8), ...string(value)] : [Uint32Array.of(4, value)]),
    );
  let offset = 0;
  for (const [name, type, shape, data] of tensors) {
    parts.push(...string(name), Uint32Array.of(shape.length), ...shape.toReversed().map(long));
    parts.push(Uint32Array.of(GGML_TYPES[type] ?? type), long(offset));
    offset += Math.ceil(data.byteLength / 32) * 32;
  }
  return joined([padded(joined(parts)), ...tensors.map(([, , , data]) => padded(data))]);
}

/** As a page gets them from an `<input type="file">`. */
export const asFiles = (files) =>
  Object.entries(files).flatMap(([name, bytes]) => (bytes ? new File([bytes], name) : []));
