// A file that cannot be loaded gets a message that names the cause, and takes no memory.

import assert from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { load } from "ferroblas/io";
import { countBuffers } from "../../bench/count-buffers.js";
import { ownDevice } from "../support/devices.js";
import { rejects } from "../support/expect.js";
import { folder, withNumpy } from "../support/numpy.js";

withNumpy(`
import gzip, pickle, zipfile
np.save("good.npy", np.arange(6.0))
np.savez("plain.npz", a=np.arange(6.0))
np.savez_compressed("packed.npz", a=np.arange(6.0))
np.save("inexact.npy", np.array([1, 2**53 + 1]))
np.savez("second.npz", a=np.arange(3), b=np.array([2**64 - 1], "u8"))
np.save("objects.npy", np.array([[1], [1, 2]], object))
np.save("records.npy", np.zeros(2, [("x", "f4")]))
np.save("dates.npy", np.array(["2020-01-01"], "M8[ns]"))
np.save("nine.npy", np.zeros([1] * 9))
pickle.dump(np.arange(3), open("array.pkl", "wb"))
with zipfile.ZipFile("torch.pt", "w") as archive:
    archive.writestr("archive/data.pkl", pickle.dumps(1))
with gzip.open("good.npy.gz", "wb") as file:
    np.save(file, np.arange(3))
with open("two.npy", "wb") as file:
    np.save(file, np.arange(3))
    np.save(file, np.arange(3))
with open("claims.npy", "wb") as file:
    np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": (2**20, 2**20)})
`);
const bytesOf = (name) => readFileSync(join(folder, name));
const device = await ownDevice();

test("each cause is named, and nothing stays allocated", async () => {
  // The first call makes the buffers that a device keeps.
  await (await load(join(folder, "good.npy"), { device })).read();
  const bytes = countBuffers(device);
  const rows = [
    ["inexact.npy", "has the 64-bit integer 9007199254740993 at place 1, which f64 cannot hold exactly"],
    ["objects.npy", "holds a pickle of Python objects"],
    ["array.pkl", "is a pickle"],
    ["torch.pt", "is a pickle, as torch.save writes"],
    ["records.npy", "holds records with named fields"],
    ["dates.npy", "holds dates"],
    ["nine.npy", "has 9 axes, and an array has at most 8"],
    ["good.npy.gz", "is compressed with gzip"],
    ["two.npy", "several arrays were saved into it"],
    ["claims.npy", "is truncated: it has 128 bytes, and needs at least 8796093022336"],
  ];
  for (const [name, phrase] of rows) await rejects(load(join(folder, name), { device }), phrase, "BAD_FILE");
  const texts = [
    ["", "is empty"],
    ["<!doctype html>", "is a web page"],
    ["version https://git-lfs.github.com/spec/v1", "Git LFS pointer"],
    ["1,2\n3,4\n", "is not .npy, .npz or safetensors"],
  ];
  for (const [text, phrase] of texts) await rejects(load(new Blob([text]), { device }), phrase, "BAD_FILE");
  // The directory at the end of an archive has each member's size, 24 bytes into its entry.
  const bomb = bytesOf("packed.npz");
  bomb.writeUInt32LE(2 ** 32 - 2, bomb.lastIndexOf("PK\x01\x02") + 24);
  await rejects(load(bomb, { device }), "is too large for this device", "TOO_LARGE");
  assert.strictEqual(bytes.most, bytes.live);
  assert.ok(bytes.most < 2 ** 22);

  await rejects(load(join(folder, "second.npz"), { device }), "18446744073709551615", "BAD_FILE");
  for (let waits = 0; bytes.live > 0 && waits < 100; waits++) await new Promise((resolve) => setTimeout(resolve, 100));
  assert.strictEqual(bytes.live, 0);
});

test("a file that is cut short anywhere is refused", async () => {
  const files = [
    ...["good.npy", "plain.npz", "packed.npz"].map(bytesOf),
    readFileSync(new URL("../values/arrays.safetensors", import.meta.url)),
  ];
  for (const whole of files) {
    for (let length = 0; length < whole.length; length += length < 200 ? 1 : 37)
      await assert.rejects(
        load(whole.subarray(0, length), { device }),
        { code: "BAD_FILE" },
        `${length} of ${whole.length} bytes`,
      );
  }
});

test("an archive with any byte changed is refused, or has the right numbers", async () => {
  for (const whole of ["plain.npz", "packed.npz"].map(bytesOf)) {
    let refusals = 0;
    for (const at of whole.keys()) {
      const loaded = await load(whole.with(at, whole[at] ^ 16), { device }).catch((error) => {
        assert.ok(["BAD_FILE", "TOO_LARGE"].includes(error.code), `byte ${at}: ${error.stack}`);
        refusals++;
      });
      if (!loaded) continue;
      assert.deepStrictEqual(
        await Promise.all(Object.values(loaded).map((x) => x.toArray())),
        [[0, 1, 2, 3, 4, 5]],
        `byte ${at}`,
      );
    }
    assert.ok(refusals > 80);
  }
});
