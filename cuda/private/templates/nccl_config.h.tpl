#ifndef NCCL_NCCL_CONFIG_H_
#define NCCL_NCCL_CONFIG_H_

#define TF_NCCL_VERSION "%{nccl_version}"

#endif  // NCCL_NCCL_CONFIG_H_
