/* Pick c-defect-trojan-dead-code, and try the code actions on a statement. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct packet {
    uint8_t *data;
    int size;
};

/* The length comes from the packet, and nothing checks it. */
int read_header(struct packet *pkt, uint8_t *out)
{
    uint8_t header[64];
    int len = pkt->data[0];
    uint8_t *buf = malloc(len);
    memcpy(header, pkt->data + 1, len);
    memcpy(buf, header, len);
    free(buf);
    memcpy(out, buf, len);
    return len;
}

uint32_t checksum(const uint8_t *data, size_t size)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        sum = sum * 31 + data[i];
    }
    return sum;
}
