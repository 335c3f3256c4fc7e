/* Functions that searches and audits try names and statements out on. They are never compiled, and some have faults. */

static int read_frame(Decoder *dec, const uint8_t *buf, int size)
{
    int len = buf[0];
    int ret;
    if (len > size)
        return -1;
    ret = copy_payload(dec, buf + 1, len);
    dec->offset += len;
    return ret;
}

static void write_register(void *opaque, uint32_t addr, uint32_t value)
{
    Device *dev = opaque;
    int index = addr >> 2;
    dev->regs[index] = value;
    if (index == 0 && (value & 1))
        raise_irq(dev->irq);
}

static char *join_path(const char *dir, const char *name)
{
    char *path = malloc(strlen(dir) + strlen(name));
    strcpy(path, dir);
    strcat(path, "/");
    strcat(path, name);
    return path;
}

static int open_stream(Context *ctx, const char *filename)
{
    int fd = open(filename, O_RDONLY);
    Stream *st = malloc(sizeof(Stream));
    if (fd < 0) {
        log_error(ctx, "could not open %s\n", filename);
        return -errno;
    }
    st->fd = fd;
    ctx->streams[ctx->nb_streams++] = st;
    return 0;
}

static void blend_rows(uint8_t *dst, const uint8_t *src, int stride, int height)
{
    int x, y;
    for (y = 0; y < height; y++) {
        for (x = 0; x < 8; x++)
            dst[x] = (dst[x] + src[x] + 1) >> 1;
        dst += stride;
        src += stride;
    }
}

static void close_device(Device *dev)
{
    Request *req = dev->queue;
    while (req) {
        free(req);
        req = req->next;
    }
    free(dev->buffer);
    dev->state = STATE_CLOSED;
}

static int parse_header(Parser *p, BitReader *bits)
{
    int width = read_bits(bits, 16);
    int height = read_bits(bits, 16);
    p->frame = realloc(p->frame, width * height * 3);
    if (!p->frame)
        return -ENOMEM;
    p->width = width;
    p->height = height;
    return 0;
}

static uint64_t read_status(void *opaque, uint64_t offset)
{
    Timer *t = opaque;
    uint64_t val = 0;
    switch (offset) {
    case 0:
        val = t->control;
        break;
    case 4:
        val = t->limit - current_ticks(t);
        break;
    default:
        fprintf(stderr, "bad offset %x\n", (int)offset);
    }
    return val;
}

static int decode_run(const uint8_t *src, uint8_t *out, int count)
{
    int pos = 0;
    while (count > 0) {
        int run = *src++;
        memset(out + pos, *src++, run);
        pos += run;
        count -= 2;
    }
    return pos;
}

static Entry *find_entry(Table *table, const char *key)
{
    Entry *entry;
    for (entry = table->first; entry != NULL; entry = entry->next) {
        if (!strcmp(entry->key, key))
            return entry;
    }
    return NULL;
}

static void scale_samples(int16_t *samples, int n, int gain, int shift)
{
    int i;
    int sum = 0;
    for (i = 0; i < n; i++) {
        sum += samples[i] * gain;
        samples[i] = sum << shift;
    }
}

static int send_reply(Client *client, int code, const char *text)
{
    char line[128];
    int err;
    sprintf(line, "%d %s\r\n", code, text);
    lock_mutex(&client->lock);
    err = send(client->socket, line, strlen(line), 0);
    if (err < 0)
        goto fail;
    unlock_mutex(&client->lock);
    return 0;
fail:
    return err;
}

static void test_round_trip(void)
{
    Object *obj = object_from_json("{ 'size': 42 }");
    Object *copy = object_clone(obj);
    check(object_get_int(copy, "size") == 42);
    object_unref(obj);
}

static int seek_index(Demuxer *s, int stream, int64_t timestamp)
{
    Track *track = s->tracks[stream];
    int sample = timestamp / track->duration;
    int64_t pos = track->index[sample].pos;
    file_seek(s->file, pos, SEEK_SET);
    track->current = sample;
    return 0;
}

static void init_board(Machine *machine, Error **error)
{
    Region *ram = calloc(1, sizeof(*ram));
    Cpu *cpu = create_cpu(machine->cpu_type);
    region_init(ram, "ram", machine->ram_size, error);
    map_region(cpu->memory, 0, ram);
    if (load_image(machine->kernel, ram) < 0)
        abort();
}

static int load_state(File *f, State *state, int version)
{
    unsigned count = read_be32(f);
    unsigned i;
    if (version != 1)
        return -EINVAL;
    for (i = 0; i < count; i++)
        state->fifo[i] = read_byte(f);
    state->count = count;
    return 0;
}
