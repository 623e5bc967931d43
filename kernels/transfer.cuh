// Pairs each piece of a source with its place in a result that may have another shape, or rows that ids choose.
#pragma once

#include "kernels/indexing.cuh"

struct side {
    shape pieces;
    layout place;
    int64_t n_rows;
    bool by_id;
};

struct piece {
    char * row; // null past the end, and for an id that is out of range
    int64_t index;
};

struct transfer {
    side from, to;
    repeated ids;

    // The side that ids index is counted in the other's shape.
    transfer(const sp_launch & launch, int64_t width)
        : from{shape(launch.indexing == SP_READS_BY_ID ? launch.out : launch.in[0], width), layout(launch.in[0]),
               launch.in[0].ne[1], launch.indexing == SP_READS_BY_ID},
          to{shape(launch.indexing == SP_WRITES_BY_ID ? launch.in[0] : launch.out, width), layout(launch.out),
             launch.out.ne[1], launch.indexing == SP_WRITES_BY_ID},
          ids(launch.in[1]) {}

    // With neither ids nor rows, a kernel needs none of the arithmetic below.
    bool is_flat() const {
        return from.pieces.is_flat && to.pieces.is_flat && !from.by_id && !to.by_id;
    }

    template <bool FLAT> __device__ piece find(const side & side, int64_t number) const {
        if (number >= side.pieces.count) {
            return {nullptr, 0};
        }
        if constexpr (FLAT) {
            return {side.place.data, number};
        }
        position at = side.pieces.at(number);
        if (side.by_id) {
            const char * id = ids.row({0, at.i2, at.i3, 0}) + at.i1 * ids.nb0;
            at.i1 = ids.encoding == SP_ENCODING_I64 ? *(const int64_t *) id : *(const int32_t *) id;
            if (at.i1 < 0 || at.i1 >= side.n_rows) {
                return {nullptr, 0};
            }
        }
        return {side.place.row(at), at.i0};
    }

    // Reads all of a thread's pieces before it writes one, so that the reads overlap. A thread with no piece reads
    // the first, which keeps branches out from between them.
    template <bool FLAT, typename Read, typename Write> __device__ void carry(Read read, Write write) const {
        const int64_t first = thread_number(SP_UNROLL);
        piece sources[SP_UNROLL];
        decltype(read(piece())) values[SP_UNROLL];
#pragma unroll
        for (int64_t i = 0; i < SP_UNROLL; i++) {
            sources[i] = find<FLAT>(from, first + i * SP_BLOCK_THREADS);
        }
#pragma unroll
        for (int i = 0; i < SP_UNROLL; i++) {
            values[i] = read({sources[i].row ? sources[i].row : from.place.data, sources[i].index});
        }
#pragma unroll
        for (int64_t i = 0; i < SP_UNROLL; i++) {
            const piece target = find<FLAT>(to, first + i * SP_BLOCK_THREADS);
            if (sources[i].row && target.row) {
                write(target, values[i]);
            }
        }
    }
};
