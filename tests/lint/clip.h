#pragma once

struct clip_image_size {
    int width, height;
};
