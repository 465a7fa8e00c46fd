// The pixelbank in the layout of gazecast.Pixelbank: each mask is a run of 16-bit words, one strip after another.

async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

async function loadPixelbank(data) {
  const table = new Float64Array(await inflate(data.placements));
  const words = new Uint16Array(await inflate(data.masks));
  const count = table.length / data.columns.length;
  const placements = Array.from({ length: count }, (_, row) =>
    Object.fromEntries(data.columns.map((name, column) => [name, table[column * count + row]])));

  function shows(placement, row, column) {
    const { left, top, right, bottom, start } = placement;
    if (column < left || column >= right || row < top || row >= bottom) return false;
    const word = words[start + ((column >> 4) - (left >> 4)) * (bottom - top) + row - top];
    return ((word >> (column & 15)) & 1) === 1;
  }

  const at = (row, column) => placements.filter((p) => shows(p, row, column)).sort((a, b) => a.depth - b.depth);
  return { placements, shows, at };
}
